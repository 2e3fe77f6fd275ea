"""Messages to whoever listens to a group, in this process or any other. Nobody waits for them.

A message can be lost, so whoever listens must also be able to catch up from the database.
"""

import asyncio
import logging
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from django.conf import settings
from django.db import transaction

from casino.core.errors import describe

from .redis_relay import Message, RedisRelay

__all__ = ["Bus", "Message", "bus"]

logger = logging.getLogger(__name__)


class Bus:
    """Any thread may call it. Handlers run on its loop."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._relay: RedisRelay | None = None
        self._handlers: dict[str, Callable[[Message], None]] = {}
        self._waiting: deque[tuple[str, Message]] = deque()
        self._woken = False
        self._starting = threading.Lock()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """A server gives it its own loop."""
        self._attach(asyncio.get_running_loop())
        try:
            yield
        finally:
            self._loop = None
            if self._relay:
                await self._relay.close()

    def publish(self, group: str, message: Message) -> None:
        self._waiting.append((group, message))
        if not self._woken:
            self._woken = True
            self._soon(self._send)

    def publish_on_commit(self, group: str, message: Message) -> None:
        """A failure is only logged, as the work has committed. Django cannot log that of a `partial`."""
        transaction.on_commit(lambda: self.publish(group, message), robust=True)

    def listen(self, group: str, handler: Callable[[Message], None]) -> None:
        self._handlers[group] = handler
        self._soon(lambda: self._update_subscription(group))

    def ignore(self, group: str) -> None:
        self._handlers.pop(group, None)
        self._soon(lambda: self._update_subscription(group))

    def _soon(self, callback: Callable[[], None]) -> None:
        """A process that is no server gets a loop in a thread, for life."""
        with self._starting:
            if (loop := self._loop) is None:
                self._attach(loop := asyncio.new_event_loop())
                threading.Thread(target=loop.run_forever, name="bus", daemon=True).start()
        loop.call_soon_threadsafe(callback)

    def _attach(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop, self._woken = loop, False
        if not settings.EMBEDDED:
            self._relay = RedisRelay(settings.REDIS_URL, settings.REDIS_PREFIX, self._deliver, loop)
            for group in list(self._handlers):
                self._update_subscription(group)

    def _update_subscription(self, group: str) -> None:
        if self._relay:
            self._relay.set_subscribed(group, group in self._handlers)

    def _send(self) -> None:
        self._woken = False
        while self._waiting:
            group, message = self._waiting.popleft()
            if self._relay:
                self._relay.publish(group, message)
            self._deliver(group, message)

    def _deliver(self, group: str, message: Message) -> None:
        if handler := self._handlers.get(group):
            try:
                handler(message)
            except Exception as error:
                logger.error("Could not handle a %s message: %s", message.get("type"), describe(error))


bus = Bus()
