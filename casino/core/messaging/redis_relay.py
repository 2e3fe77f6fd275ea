"""Carries messages to and from other processes, by pub/sub on one connection to Redis.

Most tables are watched by one process, which then has nobody to tell. Redis answers each publish with the number of
its listeners, and a process announces itself to each group that it joins, so the relay knows when it is alone.
"""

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
JOINED = b""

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
        self._alone_in: set[str] = set()
        self._waiting: deque[tuple[str, bytes]] = deque(maxlen=BACKLOG)
        self._unanswered: deque[tuple[str, bool]] = deque()  # each publish's group, and whether it listened itself
        self._has_work = asyncio.Event()
        self._running = loop.create_task(self._run())

    def publish(self, group: str, message: Message) -> None:
        if group not in self._alone_in:
            self._waiting.append((group, _encode(message)))
            self._has_work.set()

    def set_subscribed(self, group: str, subscribed: bool) -> None:
        (self._groups.add if subscribed else self._groups.discard)(group)
        self._alone_in.discard(group)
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
            for forgotten in (self._waiting, self._unanswered, self._alone_in):
                forgotten.clear()
            await asyncio.sleep(RETRY_SECONDS)

    async def _write(self, connection: Connection) -> NoReturn:
        while True:
            self._has_work.clear()
            commands = [*map(self._subscription, self._changed), *(self._publication(*each) for each in self._waiting)]
            self._changed.clear()
            self._waiting.clear()
            await connection.send_packed_command(b"".join(commands), check_health=False)
            await self._has_work.wait()

    def _subscription(self, group: str) -> bytes:
        if group in self._groups:
            return _pack(("SUBSCRIBE", self._prefix + group)) + self._publication(group, JOINED)
        return _pack(("UNSUBSCRIBE", self._prefix + group))

    def _publication(self, group: str, data: bytes) -> bytes:
        self._unanswered.append((group, group in self._groups))
        return _pack(("PUBLISH", self._prefix + group, self._signature + data))

    async def _read(self, connection: Connection) -> NoReturn:
        while True:
            match await connection.read_response(timeout=math.inf, push_request=True):
                case int(listeners):
                    group, listened = self._unanswered.popleft()
                    if listened and listeners == 1 and group in self._groups:
                        self._alone_in.add(group)
                    else:
                        self._alone_in.discard(group)
                case [b"message", channel, signed] if not signed.startswith(self._signature):
                    group, data = channel.decode().removeprefix(self._prefix), signed[len(self._signature) :]
                    if data == JOINED:
                        self._alone_in.discard(group)
                    else:
                        self._deliver(group, _decode(data))
