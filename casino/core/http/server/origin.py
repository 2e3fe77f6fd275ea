"""Browsers send cookies with any site's WebSocket, so the room itself must refuse other origins."""

from typing import Any

from django.conf import settings
from django.http.request import split_domain_port, validate_host


class SameOriginOnly:
    """Unlike Channels' validators, this compares the scheme and the port too."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        application = self.application if _is_own(scope) else deny
        await application(scope, receive, send)


async def deny(scope: Any, receive: Any, send: Any) -> None:
    """Answers the handshake with HTTP 403."""
    await receive()
    await send({"type": "websocket.close"})


def _is_own(scope: Any) -> bool:
    headers = dict(scope["headers"])
    origin, host = (headers.get(name, b"").decode("latin-1").lower() for name in (b"origin", b"host"))
    if origin and origin == settings.PUBLIC_URL:
        return True
    if settings.HTTPS:  # a page that came over plain HTTP could be anyone's
        return False
    scheme = "https" if scope["scheme"] == "wss" else "http"
    return origin == f"{scheme}://{host}" and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
