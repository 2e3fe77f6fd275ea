"""Under ASGI, Django writes a request's whole body to disk before it looks at its size, or at who sent it."""

from typing import Any

from casino.accounting.api.problems import MEDIA_TYPE, Problem

MAX_BYTES = 20 * 2**20  # as in deploy/nginx.conf, and twice the largest import


class BoundedBodies:
    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        announced, received = int(dict(scope["headers"]).get(b"content-length", 0)), 0

        async def receive_within_bounds() -> Any:
            nonlocal received
            if announced <= MAX_BYTES:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= MAX_BYTES:
                    return message
            await _refuse(send)
            return {"type": "http.disconnect"}

        await self.application(scope, receive_within_bounds, send)


async def _refuse(send: Any) -> None:
    body = Problem("too-large", f"No request may have over {MAX_BYTES:,} bytes.").response().content
    await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", MEDIA_TYPE.encode())]})
    await send({"type": "http.response.body", "body": body})
