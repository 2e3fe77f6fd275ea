"""The channel layers, each able to send many messages at once."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any
from uuid import uuid4

from channels_redis.pubsub import RedisPubSubChannelLayer
from redis.asyncio import Redis

Message = dict[str, Any]
Addressed = tuple[str, Message]  # a group and a message


class MemoryLayer:
    """For one process. Channels' own layer scans every group for each message, and lets subscriptions expire."""

    def __init__(self, capacity: int) -> None:
        self._queues: dict[str, asyncio.Queue[Message]] = defaultdict(lambda: asyncio.Queue(capacity))
        self._groups: dict[str, set[str]] = {}

    async def new_channel(self) -> str:
        return uuid4().hex

    async def receive(self, channel: str) -> Message:
        return await self._queues[channel].get()

    async def group_add(self, group: str, channel: str) -> None:
        self._groups.setdefault(group, set()).add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        if others := self._groups.pop(group, set()) - {channel}:
            self._groups[group] = others

    async def group_send_many(self, messages: Iterable[Addressed]) -> None:
        for group, message in messages:
            for channel in self._groups.get(group, ()):
                with suppress(asyncio.QueueFull):
                    self._queues[channel].put_nowait(message)

    async def close(self) -> None:
        """It has no connection."""


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    def __init__(self, url: str, prefix: str) -> None:
        super().__init__(hosts=[url], prefix=prefix)
        self.client_for = lru_cache(maxsize=1)(lambda loop: Redis.from_url(url))
        # channels-redis cannot pipeline, and does not promise this spelling. It is pinned, and a test holds it.
        self.group_prefix = f"{prefix}__group__"

    async def group_send_many(self, messages: Iterable[Addressed]) -> None:
        """Takes one round trip, where `group_send` waits for each publish in turn."""
        pipeline = self.client_for(asyncio.get_running_loop()).pipeline(transaction=False)
        for group, message in messages:
            pipeline.publish(self.group_prefix + group, self.serialize(message))
        await pipeline.execute()

    async def close(self) -> None:
        await self.client_for(asyncio.get_running_loop()).aclose()
