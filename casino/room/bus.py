"""Publishing to the channel layer from any thread, without waiting.

A message can be lost, so whoever listens must also be able to catch up from the database.
"""

import asyncio
import logging
import threading
from collections import deque
from typing import Any

from channels.layers import channel_layers

logger = logging.getLogger(__name__)

Message = dict[str, Any]
BACKLOG = 10_000


class Bus:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._waiting: deque[tuple[str, Message]] = deque(maxlen=BACKLOG)
        self._sender: asyncio.Task[None] | None = None
        self._starting = threading.Lock()

    def attach(self, loop: asyncio.AbstractEventLoop | None) -> None:
        """A server sends on its own loop, because the in-memory layer is not thread-safe."""
        self._loop, self._sender = loop, None

    def publish(self, group: str, message: Message) -> None:
        self._waiting.append((group, message))
        (self._loop or self._start_loop()).call_soon_threadsafe(self._wake)

    def _start_loop(self) -> asyncio.AbstractEventLoop:
        """Other processes keep one loop, and so one connection, for life."""
        with self._starting:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=self._loop.run_forever, name="bus", daemon=True).start()
            return self._loop

    def _wake(self) -> None:
        if self._sender is None or self._sender.done():
            self._sender = asyncio.create_task(self._send())

    async def _send(self) -> None:
        try:
            while self._waiting:
                await channel_layers["default"].group_send(*self._waiting.popleft())
        except Exception as error:
            self._waiting.clear()
            logger.warning("Could not publish: %s", error)


bus = Bus()
