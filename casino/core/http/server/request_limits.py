"""Limits on a request, applied before Django reads it.

Under ASGI, Django writes a whole body to disk before it looks at its size, or at who sent it. Media types and escaped
cookies take time that grows with the square of their length, and a form is decoded by any codec that it names.
"""

import re
from typing import Any

from django.conf import settings

from ..api_problems import MEDIA_TYPE, Problem, response_to

MAX_BYTES = 20 * 2**20  # as in deploy/nginx.conf, and twice the largest import
MAX_HEAD_BYTES = 32 * 1024
MAX_MEDIA_TYPE_BYTES = 1024
MAX_COOKIE_ESCAPES = 1000
ODD_CHARSET = re.compile(rb'\*[0-9*]*\s*=|charset(?!\s*=\s*"?(utf-?(8|16)|(us-)?ascii|iso-8859-1|windows-1252)\b)')


class RequestLimits:
    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if problem := _problem_in_head(scope):
            await _refuse(send, problem)
            return
        is_upload = _header(scope, b"content-type").startswith(b"multipart/form-data")
        most = MAX_BYTES if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        announced, received = int(dict(scope["headers"]).get(b"content-length", 0)), 0

        async def receive_within_bounds() -> Any:
            nonlocal received
            if announced <= most:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= most:
                    return message
            what = "An upload" if is_upload else "A request without a file"
            await _refuse(send, Problem("too-large", f"{what} may have {most:,} bytes at most."))
            return {"type": "http.disconnect"}

        await self.application(scope, receive_within_bounds, send)


def _problem_in_head(scope: Any) -> Problem | None:
    address = len(scope["path"]) + len(scope["query_string"])
    if address + sum(len(name) + len(value) + len(": \r\n") for name, value in scope["headers"]) > MAX_HEAD_BYTES:
        return Problem("headers-too-large", f"The address and headers may have {MAX_HEAD_BYTES:,} bytes at most.")
    if any(len(_header(scope, name)) > MAX_MEDIA_TYPE_BYTES for name in (b"content-type", b"accept")):
        return Problem("headers-too-large", f"Content-Type and Accept may have {MAX_MEDIA_TYPE_BYTES:,} bytes each.")
    if _header(scope, b"cookie").count(b"\\") > MAX_COOKIE_ESCAPES:
        return Problem("headers-too-large", f"Cookies may have {MAX_COOKIE_ESCAPES:,} backslashes at most.")
    if ODD_CHARSET.search(_header(scope, b"content-type")):
        return Problem("unsupported-media-type", "Content-Type names a charset that is not read here. Send UTF-8.")
    return None


def _header(scope: Any, wanted: bytes) -> bytes:
    """In lower case, and joined as Django joins a header that is repeated."""
    return b",".join(value for name, value in scope["headers"] if name == wanted).lower()


async def _refuse(send: Any, problem: Problem) -> None:
    response, headers = response_to(problem), [(b"content-type", MEDIA_TYPE.encode())]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})
