"""Who is asking, whether they may, and how often."""

import time
from typing import Any, cast

from django.core.cache import cache
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from casino.room.errors import Refused

from . import keys
from .models import ApiKey, Scope
from .problems import Problem

CHALLENGE = {"WWW-Authenticate": "Bearer"}


def key_of(request: Request) -> ApiKey:
    return cast(ApiKey, request.auth)


class BearerKey(BaseAuthentication):
    """A browser's session counts for nothing here."""

    def authenticate(self, request: Request) -> tuple[None, ApiKey]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise Problem("unauthenticated", "Send the header `Authorization: Bearer KEY`.", CHALLENGE)
        try:
            return None, keys.recognise(secret.strip())
        except Refused as reason:
            raise Problem("unauthenticated", str(reason), CHALLENGE) from None


class HasScope(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        scope = Scope.READ if request.method in SAFE_METHODS else view.write_scope
        if request.method in view.allowed_methods and scope not in key_of(request).scopes:
            raise Problem("missing-scope", f"This needs a key with the scope `{scope}`.")
        return True


class PerMinute(BaseThrottle):
    """One atomic count for each minute. The framework's own throttles lose counts when requests overlap."""

    def allow_request(self, request: Request, view: Any) -> bool:
        key = key_of(request)
        minute, second = divmod(int(time.time()), 60)
        counter = f"api:{key.digest[:16]}:{minute}"
        if not cache.add(counter, 1, 120) and cache.incr(counter) > key.per_minute:
            detail = f"This key may make {key.per_minute:,} requests a minute."
            raise Problem("rate-limited", detail, {"Retry-After": str(60 - second)})
        return True
