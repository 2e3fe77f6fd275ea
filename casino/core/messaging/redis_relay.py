"""Carries messages to and from other processes, by pub/sub on one connection to Redis."""

import asyncio
import logging
import math
import os
from collections import deque
from collections.abc import Callable
from typing import Any, NoReturn

import hiredis
import msgspec
from redis.asyncio import Connection, ConnectionPool

logger = logging.getLogger(__name__)

Message = dict[str, Any]

BACKLOG = 10_000  # messages, while Redis is slow
RETRY_SECONDS = 1

_pack: Callable[[Any], bytes] = hiredis.pack_command  # whose stub allows only one word
_encode, _decode = msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder().decode


class RedisRelay:
    """Use it on one loop. Whatever is sent in one turn of that loop goes in one write, and no reply is awaited."""

    def __init__(
        self, url: str, prefix: str, deliver: Callable[[str, Message], None], loop: asyncio.AbstractEventLoop
    ) -> None:
        # Only version 3 of Redis's protocol lets a subscriber publish.
        self._pool = ConnectionPool.from_url(url, protocol=3, socket_timeout=None, socket_keepalive=True)
        self._prefix, self._deliver = prefix, deliver
        self._signature = os.urandom(8)  # Redis sends a process its own messages too
        self._groups: set[str] = set()
        self._changed: set[str] = set()
        self._waiting: deque[bytes] = deque(maxlen=BACKLOG)
        self._has_work = asyncio.Event()
        self._running = loop.create_task(self._run())

    def publish(self, group: str, message: Message) -> None:
        self._waiting.append(_pack(("PUBLISH", self._prefix + group, self._signature + _encode(message))))
        self._has_work.set()

    def set_subscribed(self, group: str, subscribed: bool) -> None:
        (self._groups.add if subscribed else self._groups.discard)(group)
        self._changed.add(group)
        self._has_work.set()

    async def close(self) -> None:
        self._running.cancel()
        await asyncio.wait([self._running])

    async def _run(self) -> NoReturn:
        while True:
            connection = self._pool.make_connection()  # type: ignore[no-untyped-call]
            try:
                await connection.connect()
                self._changed = set(self._groups)
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._write(connection))
                    tasks.create_task(self._read(connection))
            except* Exception as failures:
                logger.warning("Could not reach other processes: %s", failures.exceptions[0])
            finally:
                await connection.disconnect(nowait=True)
            self._waiting.clear()
            await asyncio.sleep(RETRY_SECONDS)

    async def _write(self, connection: Connection) -> NoReturn:
        while True:
            self._has_work.clear()
            commands = [*map(self._subscription, self._changed), *self._waiting]
            self._changed.clear()
            self._waiting.clear()
            await connection.send_packed_command(b"".join(commands), check_health=False)
            await self._has_work.wait()

    def _subscription(self, group: str) -> bytes:
        return _pack(("SUBSCRIBE" if group in self._groups else "UNSUBSCRIBE", self._prefix + group))

    async def _read(self, connection: Connection) -> NoReturn:
        while True:
            match await connection.read_response(timeout=math.inf, push_request=True):
                case [b"message", channel, data] if not data.startswith(self._signature):
                    self._deliver(channel.decode().removeprefix(self._prefix), _decode(data[len(self._signature) :]))
