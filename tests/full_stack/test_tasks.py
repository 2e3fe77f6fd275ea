"""Real workers and a real beat."""

import shlex
import time
from contextlib import closing

import pytest
import redis
from celery import Celery

from harness.faketime import FakeClock
from tests.stored_rooms.resuming import STORED_ROOMS, assert_it_resumes, restore
from tests.support.faketime import needs_faketime
from tests.support.live_room import wait_for

pytestmark = pytest.mark.slow

DAY = 86400
QUEUED_BY_0_1_0 = {  # without arguments
    "celery": [
        "gameplay.tasks.sweep",
        "gameplay.tasks.keep_schedule",
        "casino.office.tasks.unseat_restricted_players",
        "tables.tournaments.tasks.pay",
        "tables.tournaments.tasks.withdraw_restricted_players",
    ],
    "slow": [
        "casino.ledger.tasks.keep_journal",
        "casino.room.tasks.send_mail",
        "casino.accounting.webhooks.tasks.deliver",
        "casino.accounting.webhooks.tasks.forget_old_deliveries",
        "casino.floor.tasks.keep_watch",
        "casino.floor.tasks.audit_if_due",
        "casino.floor.tasks.flag_flows",
        "gameplay.chat.tasks.forget_old_chat",
        "casino.players.tasks.forget_old_visits",
    ],
}
# Under libfaketime 0.9.10 Python's time.sleep fails, so beat sleeps in select.
BEAT = """
import select, time
time.sleep = lambda seconds: select.select([], [], [], seconds)
from celery.__main__ import main
main()
"""


def prefix(full):
    return f"steelwheel:{full.env['DATABASE_URL'].rpartition('/')[2]}:"


def test_tasks_that_were_queued_before_an_upgrade_do_no_harm_and_lose_nothing(full):
    stored, url = STORED_ROOMS["0.1.0"], full.env["REDIS_URL"]
    options = {"global_keyprefix": prefix(full)}
    with full, closing(Celery(set_as_current=False, fixups=[])) as old, redis.Redis.from_url(url) as broker:
        restore(full, stored)
        with old.connection_for_write(url, transport_options=options) as connection:
            for queue, names in QUEUED_BY_0_1_0.items():
                for name in names:
                    old.send_task(name, queue=queue, connection=connection)
            late = (time.time() + 600, 0, 0)  # by which every turn would have run out
            tables = [pk for (pk,) in full.query("SELECT id FROM tables_table")]
            old.send_task("gameplay.tasks.tend", (tables, late), connection=connection)
            for (pk,) in full.query("SELECT id FROM tournaments_tournament"):
                old.send_task("tables.tournaments.tasks.direct", (pk, late), connection=connection)
        for queue in QUEUED_BY_0_1_0:
            assert broker.llen(prefix(full) + queue) >= len(QUEUED_BY_0_1_0[queue])
            full.start(f"celery -A casino worker --pool=threads --concurrency=2 --queues={queue} --hostname={queue}@%h")
        kept = [prefix(full) + key for key in (*QUEUED_BY_0_1_0, "unacked")]
        wait_for(lambda: not broker.exists(*kept), seconds=120)
        full.start("celery -A casino beat")
        assert_it_resumes(full, full.serve(), stored)


@needs_faketime
def test_beat_keeps_sending_while_its_system_clock_steps(full, tmp_path):
    clock, queue = FakeClock(tmp_path), prefix(full) + "celery"
    with full, redis.Redis.from_url(full.env["REDIS_URL"]) as broker:
        restore(full, STORED_ROOMS["0.1.0"])  # in the middle of a hand
        full.env |= clock.env
        full.start(f"python -c {shlex.quote(BEAT)} -A casino beat")
        for offset in (0, -30 * DAY, 30 * DAY, 0):
            clock.set(offset)
            broker.delete(queue)
            wait_for(lambda: sum(b"run_tick" in each for each in broker.lrange(queue, 0, -1)) >= 5, seconds=60)
