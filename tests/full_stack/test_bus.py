import asyncio

import redis
from django.conf import settings

from casino.core.messaging import redis_relay
from casino.core.messaging.bus import Bus


async def wait_until_heard(sender, heard):
    """Redis takes a subscription in its own time. Afterward nothing is on its way."""
    while heard.empty():
        sender.publish("two", {"type": "ready"})
        await asyncio.sleep(0.02)
    sender.publish("two", {"type": "last"})
    while (await heard.get())["type"] != "last":
        pass


def test_another_process_hears_its_groups_in_order_and_again_after_losing_redis(monkeypatch):
    monkeypatch.setattr(redis_relay, "RETRY_SECONDS", 0)
    name, url = f"bus-{id(monkeypatch)}-{settings.REDIS_PREFIX}", settings.REDIS_URL
    sender, listener = Bus(), Bus()

    def cut_the_listener():
        with redis.Redis.from_url(url) as server:
            [client] = [each for each in server.client_list() if each["name"] == name]
            server.client_kill_filter(_id=client["id"])

    async def exchange():
        heard, own = asyncio.Queue(), []
        async with sender.running():
            monkeypatch.setattr(settings, "REDIS_URL", f"{url}?client_name={name}")
            async with listener.running():
                sender.listen("one", own.append)
                listener.listen("left", heard.put_nowait)
                listener.listen("one", heard.put_nowait)
                listener.ignore("left")
                listener.listen("two", heard.put_nowait)
                for _ in range(2):
                    await wait_until_heard(sender, heard)
                    for group in ("one", "left", "other", "two", "one"):
                        sender.publish(group, {"type": group, "state": b"\xff"})
                    for group in ("one", "two", "one"):
                        assert await heard.get() == {"type": group, "state": b"\xff"}
                    cut_the_listener()
        assert len(own) == 4

    asyncio.run(asyncio.wait_for(exchange(), 30))


def test_a_process_that_alone_listens_to_a_group_stops_publishing_to_it_until_another_joins(monkeypatch):
    first, second, encoded, encode = Bus(), Bus(), [], redis_relay._encode
    monkeypatch.setattr(redis_relay, "_encode", lambda message: encoded.append(message) or encode(message))

    async def wait_until_silent():
        while encoded:
            encoded.clear()
            first.publish("two", {"type": "ready"})
            await asyncio.sleep(0.02)

    async def exchange():
        heard = asyncio.Queue()
        async with first.running(), second.running():
            first.listen("two", lambda message: None)
            for _ in range(2):
                second.listen("two", heard.put_nowait)
                await wait_until_heard(first, heard)
                second.ignore("two")
                await wait_until_silent()

    asyncio.run(asyncio.wait_for(exchange(), 30))
