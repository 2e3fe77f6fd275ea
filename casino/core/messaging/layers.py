"""The channel layers, each able to send many messages at once."""

from collections.abc import Iterable
from typing import Any

from channels.layers import InMemoryChannelLayer
from channels_redis.pubsub import RedisPubSubChannelLayer

Addressed = tuple[str, dict[str, Any]]  # a group and a message


class MemoryLayer(InMemoryChannelLayer):
    async def group_send_many(self, messages: Iterable[Addressed]) -> None:
        for group, message in messages:
            await self.group_send(group, message)

    def _clean_expired(self) -> None:
        """Nothing expires, since the one listener lives as long as the layer. Channels walks every group here."""


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    async def group_send_many(self, messages: Iterable[Addressed]) -> None:
        """One round trip, where `group_send` waits for each publish in turn."""
        layer = self._get_layer()
        (server,) = layer._shards
        server._ensure_redis()
        pipeline = server._redis.pipeline(transaction=False)
        for group, message in messages:
            pipeline.publish(layer._get_group_channel_name(group), self.serialize(message))
        await pipeline.execute()
