import asyncio

import pytest

from casino.clock.models import Heartbeat
from gameplay.realtime import hub
from tests.support.factories import make_table
from tests.support.fake_socket import FakeSocket


@pytest.mark.parametrize(("players", "heartbeats"), [([1] * hub.CROWD, 1), (range(hub.CROWD), 0)])
def test_a_process_holds_the_clock_while_a_crowd_arrives(transactional_db, monkeypatch, players, heartbeats):
    async def in_this_thread(work, *args):
        return work(*args)

    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    monkeypatch.setattr(hub, "in_thread", in_this_thread)
    table, process = make_table(), hub.Hub()
    for player_id in players:
        asyncio.run(process.join(table.pk, FakeSocket(player_id).viewer))
    asyncio.run(process._record_heartbeat())
    assert Heartbeat.objects.count() == heartbeats
    asyncio.run(process._record_heartbeat())
    assert Heartbeat.objects.count() == 1


def test_what_is_read_just_after_a_stall_may_be_as_old_as_the_stall(monkeypatch):
    monkeypatch.setattr(hub.room_time, "uptime", lambda: uptime)
    uptime = 100
    process = hub.Hub()
    for uptime, since in [(101, 100), (160, 101), (161, 160)]:  # noqa: B007
        asyncio.run(process._catch_up())
        assert process.backlog_since == since
