import asyncio

from django.db import transaction

from casino.core.messaging.bus import Bus, bus


def test_a_publish_that_fails_does_not_fail_the_work_that_has_committed(transactional_db, monkeypatch, caplog):
    def publish(group, message):
        raise RuntimeError("Event loop is closed")

    monkeypatch.setattr(bus, "publish", publish)
    with transaction.atomic():
        bus.publish_on_commit("news", {"type": "news"})
        assert not caplog.text
    assert "Event loop is closed" in caplog.text


def test_a_process_hears_its_own_messages_once_and_a_failing_handler_stops_none(caplog):
    async def exchange(own, heard):
        async with own.running():
            own.listen("broken", lambda message: 1 / 0)
            for group in ("left", "one"):
                own.listen(group, heard.put_nowait)
            own.ignore("left")
            for group in ("broken", "left", "other", "one"):
                own.publish(group, {"type": group})
            return await heard.get(), heard.qsize()

    assert asyncio.run(exchange(Bus(), asyncio.Queue())) == ({"type": "one"}, 0)
    assert "Could not handle a broken message" in caplog.text
