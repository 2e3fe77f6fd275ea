"""TLS ends at a proxy, so the room must work out whether a request traveled over it."""

from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def presume_https(get_response: View) -> View:
    """Middleware. A request is redirected only when it is known to be plain, so no proxy sends a browser in circles.

    A proxy may say nothing, or say "http" of the hop from another proxy. Browsers send Sec-Fetch-Mode only over TLS.
    """
    if not settings.HTTPS:
        raise MiddlewareNotUsed

    def answer(request: HttpRequest) -> HttpResponse:
        plain = request.META.get("HTTP_X_FORWARDED_PROTO") == "http" and "HTTP_SEC_FETCH_MODE" not in request.META
        request.META["HTTP_X_FORWARDED_PROTO"] = "http" if plain else "https"
        return get_response(request)

    return answer
