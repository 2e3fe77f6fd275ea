"""What is sent to a socket goes straight to its transport. ASGI would wake a task and build a frame for each."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from casino.players.sessions import NOBODY
from gameplay.dealer.visibility import View

from .protocol import Close

MAX_BEHIND_BYTES = 256 * 1024


class TransportInScope(WebSocketsSansIOProtocol):
    """Uvicorn's protocol, with the socket's transport in `scope["state"]`. Uvicorn is pinned, and tests hold this."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.app_state = self.app_state | {"transport": transport}


class Writer:
    """Writes once to each socket for all that it was sent in a turn of the loop, such as an update and its `ok`."""

    def __init__(self) -> None:
        self._waiting: list[Viewer] = []

    def flush_soon(self, viewer: "Viewer") -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._flush)
        self._waiting.append(viewer)

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        for viewer in waiting:
            viewer.flush()


class Viewer:
    """One socket. Nothing waits for it, so a slow one delays nobody else."""

    def __init__(
        self, writer: Writer, transport: asyncio.WriteTransport, close: Callable[[int], Coroutine[Any, Any, None]]
    ) -> None:
        self.sign_in = NOBODY
        self.private: View | None = None
        self.dropped = False
        self._writer, self._transport, self._close = writer, transport, close
        self._frames = b""

    def send(self, frame: bytes) -> None:
        if not self.dropped:
            if not self._frames:
                self._writer.flush_soon(self)
            self._frames += frame

    def flush(self) -> None:
        frames, self._frames = self._frames, b""
        if self._transport.is_closing():
            return
        if self._transport.get_write_buffer_size() > MAX_BEHIND_BYTES:
            self.drop(Close.TOO_SLOW)
        else:
            self._transport.write(frames)

    def drop(self, code: Close) -> None:
        """Closes it, after what it has been sent."""
        if not self.dropped:
            self.dropped = True
            self._closing = asyncio.create_task(self._close(code.value))
