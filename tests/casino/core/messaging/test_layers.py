import asyncio

import pytest
from channels.layers import channel_layers


@pytest.mark.slow(on_both=True)
def test_a_batch_reaches_the_members_of_each_group_in_order():
    """On Redis, this fails if channels-redis changes how it names a group."""

    async def exchange():
        layer = channel_layers.make_backend("default")
        channel = await layer.new_channel()
        for group in ("left", "one", "two"):
            await layer.group_add(group, channel)
        await layer.group_discard("left", channel)
        first = asyncio.create_task(layer.receive(channel))
        while not first.done():  # Redis takes a subscription in its own time
            await layer.group_send_many([("two", {"type": "ready"})])
            await asyncio.wait([first], timeout=0.05)
        groups = ["one", "left", "other", "two", "one"]
        await layer.group_send_many([(group, {"type": group, "state": b"\xff"}) for group in groups])
        heard = []
        while len(heard) < 3:
            if (message := await layer.receive(channel))["type"] != "ready":
                heard.append(message)
        await layer.close()
        return heard

    heard = asyncio.run(asyncio.wait_for(exchange(), 30))
    assert heard == [{"type": group, "state": b"\xff"} for group in ("one", "two", "one")]
