"""Messages between processes, over the channel layer. Nobody waits for it.

A message can be lost, so whoever listens must also be able to catch up from the database.
"""

import asyncio
import logging
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from channels.layers import channel_layers
from django.db import transaction

from casino.core.errors import describe

from .layers import Message

logger = logging.getLogger(__name__)

BACKLOG = 10_000


class Bus:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._waiting: deque[tuple[str, Message]] = deque(maxlen=BACKLOG)
        self._sender: asyncio.Task[None] | None = None
        self._woken = False
        self._starting = threading.Lock()

    def attach(self, loop: asyncio.AbstractEventLoop) -> None:
        """A server sends on its own loop, because the in-memory layer is not thread-safe."""
        self._loop, self._sender, self._woken = loop, None, False

    async def close(self) -> None:
        """Closes the sending connection, before the server's loop ends."""
        layer: Any = channel_layers["default"]
        await layer.close()

    def publish(self, group: str, message: Message) -> None:
        self._waiting.append((group, message))
        if not self._woken:
            self._woken = True
            (self._loop or self._start_loop()).call_soon_threadsafe(self._wake)

    def publish_on_commit(self, group: str, message: Message) -> None:
        """A failure is only logged, as the work has committed. Django cannot log that of a `partial`."""
        transaction.on_commit(lambda: self.publish(group, message), robust=True)

    def _start_loop(self) -> asyncio.AbstractEventLoop:
        """Other processes keep one loop, and so one connection, for life."""
        with self._starting:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=self._loop.run_forever, name="bus", daemon=True).start()
            return self._loop

    def _wake(self) -> None:
        self._woken = False
        if self._sender is None or self._sender.done():
            self._sender = asyncio.create_task(self._send())

    async def _send(self) -> None:
        layer: Any = channel_layers["default"]  # one of those in `layers`
        try:
            while self._waiting:
                batch = [self._waiting.popleft() for _ in range(len(self._waiting))]
                await layer.group_send_many(batch)
        except Exception as error:
            self._waiting.clear()
            logger.warning("Could not publish: %s", error)


class Listener:
    """A process's one channel, kept subscribed to the groups that it wants."""

    def __init__(self, on_message: Callable[[Message], None]) -> None:
        self._on_message = on_message
        self._wanted: set[str] = set()
        self._subscribed: set[str] = set()
        self._changed = asyncio.Event()

    def add(self, group: str) -> None:
        self._wanted.add(group)
        self._changed.set()

    def discard(self, group: str) -> None:
        self._wanted.discard(group)
        self._changed.set()

    async def run(self) -> None:
        channel = await channel_layers["default"].new_channel()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._receive(channel))
            tasks.create_task(self._subscribe(channel))

    async def _receive(self, channel: str) -> None:
        receive = channel_layers["default"].receive
        while True:
            message = await receive(channel)
            try:
                self._on_message(message)
            except Exception as error:
                logger.error("Could not handle a %s message: %s", message.get("type"), describe(error))

    async def _subscribe(self, channel: str) -> None:
        layer = channel_layers["default"]
        self._subscribed.clear()
        while True:
            self._changed.clear()
            try:
                for group in self._wanted - self._subscribed:
                    await layer.group_add(group, channel)
                    self._subscribed.add(group)
                for group in self._subscribed - self._wanted:
                    self._subscribed.discard(group)
                    await layer.group_discard(group, channel)
            except Exception as error:
                logger.warning("Could not subscribe: %s", error)
                await asyncio.sleep(1)
            else:
                await self._changed.wait()


bus = Bus()
