from django.db import transaction

from casino.core.messaging.bus import bus


def test_a_publish_that_fails_does_not_fail_the_work_that_has_committed(transactional_db, monkeypatch, caplog):
    def publish(group, message):
        raise RuntimeError("Event loop is closed")

    monkeypatch.setattr(bus, "publish", publish)
    with transaction.atomic():
        bus.publish_on_commit("news", {"type": "news"})
        assert not caplog.text
    assert "Event loop is closed" in caplog.text
