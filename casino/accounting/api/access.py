"""The API's authentication, scopes and rate limit."""

from typing import Any, cast

from django.core.cache import cache
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from casino.clock import room_time
from casino.core.errors import Refused
from casino.core.http.api_problems import Problem

from . import keys
from .models import ApiKey, Scope


def challenge(**details: str) -> dict[str, str]:
    """RFC 6750 wants at least one parameter, and an error only if a key was sent."""
    parameters = ", ".join(f'{name}="{value}"' for name, value in {"realm": "api", **details}.items())
    return {"WWW-Authenticate": f"Bearer {parameters}"}


def key_of(request: Request) -> ApiKey:
    return cast(ApiKey, request.auth)


class BearerKey(BaseAuthentication):
    """A browser's session counts for nothing here."""

    def authenticate(self, request: Request) -> tuple[None, ApiKey]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise Problem("unauthenticated", "Send the header `Authorization: Bearer KEY`.", challenge())
        try:
            return None, keys.authenticate(secret.strip())
        except Refused as reason:
            raise Problem("unauthenticated", str(reason), challenge(error="invalid_token")) from None


class HasScope(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        scope = Scope.READ if request.method in SAFE_METHODS else view.write_scope
        if request.method in view.allowed_methods and scope not in key_of(request).scopes:
            headers = challenge(error="insufficient_scope", scope=scope)
            raise Problem("missing-scope", f"This needs a key with the scope `{scope}`.", headers)
        return True


class PerMinute(BaseThrottle):
    """One atomic count for each minute. The framework's own throttles lose counts when requests overlap."""

    def allow_request(self, request: Request, view: Any) -> bool:
        key = key_of(request)
        minute, second = divmod(int(room_time.time()), 60)
        counter = f"api:{key.digest[:16]}:{minute}"
        if not cache.add(counter, 1, 120) and cache.incr(counter) > key.per_minute:
            detail = f"This key may make {key.per_minute:,} requests a minute."
            raise Problem("rate-limited", detail, {"Retry-After": str(60 - second)})
        return True
