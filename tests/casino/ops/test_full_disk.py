from pathlib import Path

import httpx
import psutil
import pytest
from django.conf import settings
from django.db import OperationalError, connection, transaction
from psycopg.errors import DiskFull

from casino.clock import heartbeats
from casino.core.db import sql, storage
from casino.core.db.errors import why_unavailable
from casino.ops.audit.room import audit
from tests.support.factories import make_table, seat_players
from tests.support.live_room import cookie_for, wait_for
from tests.support.table_client import play_hand


def test_a_full_disk_is_told_from_other_faults(db):
    with pytest.raises(OperationalError) as full, transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"DO $$ BEGIN RAISE SQLSTATE '{DiskFull.sqlstate}'; END $$")
        else:
            cursor.execute("CREATE TEMPORARY TABLE filler (bytes)")
            cursor.execute("PRAGMA temp.max_page_count = 10")
            cursor.execute("INSERT INTO filler VALUES (zeroblob(1000000))")
    assert "disk is full" in why_unavailable(full.value)
    assert "disk" not in why_unavailable(OperationalError())


@pytest.mark.skipif(not psutil.LINUX, reason="It needs /dev/full.")
@pytest.mark.parametrize("write", [heartbeats.try_writing, lambda: heartbeats.record("web")])
def test_readiness_and_heartbeats_fail_when_no_file_can_grow_though_they_would_fit(db, monkeypatch, write):
    write()
    if connection.vendor == "postgresql":
        sql.change("SET LOCAL temp_file_limit = 0")
    else:
        monkeypatch.setattr(storage, "TemporaryFile", lambda dir: Path("/dev/full").open("wb"))  # noqa: SIM115
    with pytest.raises(OperationalError) as full:
        write()
    assert "temp_file_limit" in str(full.value) or "disk is full" in why_unavailable(full.value)


@pytest.mark.slow
@pytest.mark.skipif(not settings.EMBEDDED, reason="Only an embedded room writes the database's files itself.")
@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux can limit the files of a running process.")
def test_a_room_that_cannot_write_says_so_and_goes_on_when_it_can(room, connect):
    table = make_table(pause_seconds=0, turn_seconds=300)
    clients = [connect(table, player) for player in seat_players(table, [1000] * 3)]
    for client in clients:
        client.until(lambda view: "hand" in view)
    first = next(client for client in clients if "options" in client.view["you"])
    cookie, server = cookie_for(first.player), psutil.Process(room.processes[0].pid)

    def readiness():
        return httpx.get(f"{room.url}/readyz", trust_env=False).json()

    limits = server.rlimit(psutil.RLIMIT_FSIZE)
    server.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))
    try:
        wait_for(lambda: readiness()["database"] == "failed")
        reply = first.send("call", hand=1, turn=0)
        assert (reply["code"], reply["message"]) == ("unavailable", "The room cannot use its database just now.")
        page = room.post("/accounts/logout/", cookie)
        assert (page.status_code, "cannot use its database" in page.text) == (503, True)
        assert "What you sent may not have been saved." in page.text
    finally:
        server.rlimit(psutil.RLIMIT_FSIZE, limits)

    wait_for(lambda: readiness()["ready"])
    assert play_hand(clients)["hand"]["number"] == 1
    assert audit().problems == []
