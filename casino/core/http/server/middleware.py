from contextlib import suppress

from csp.middleware import CSPMiddleware, PolicyParts
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from casino.core import plain_text


class ContentSecurityPolicyMiddleware(CSPMiddleware):
    """Names the room's own WebSockets, which older Safari does not count as 'self'."""

    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        if not report_only:
            with suppress(DisallowedHost):
                host = request.get_host()
                parts.update = {"connect-src": [f"ws://{host}", f"wss://{host}"], **(parts.update or {})}
        return parts


class PlainTextMiddleware(MiddlewareMixin):
    """Checks every field of every form. The API, which alone is exempt from CSRF, reads and checks its own bodies.

    A browser counts a line break as one character and sends it as two, so it is made one again here.
    """

    def process_view(self, request: HttpRequest, view: object, *arguments: object) -> HttpResponseBase | None:
        if getattr(view, "csrf_exempt", False):
            return None
        if not all(plain_text.is_plain(value) for _, values in request.POST.lists() for value in values):
            return render(request, "400_invalid_text.html", {"cause": plain_text.NOT_PLAIN}, status=400)
        for _, values in request.POST.lists():
            values[:] = [value.replace("\r\n", "\n") for value in values]
        return None


class NeverCacheMiddleware(MiddlewareMixin):
    """Stops browsers from caching pages, which the next user of a shared device could read."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        add_never_cache_headers(response)
        return response
