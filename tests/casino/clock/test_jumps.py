"""A real server, whose system clock libfaketime moves while its monotonic clock runs on."""

import pytest

from harness.faketime import FakeClock
from tests.support.faketime import needs_faketime
from tests.support.installation import Installation, get
from tests.support.live_room import wait_for
from tests.support.table_client import play_hand

DAY = 86400
LAST_DAY = "SELECT day FROM ledger_journalposition ORDER BY number DESC LIMIT 1"
UNNUMBERED = "SELECT id FROM ledger_entry WHERE id NOT IN (SELECT entry_id FROM ledger_journalposition)"

pytestmark = [pytest.mark.slow, needs_faketime]


class FakedRoom(Installation):
    def __init__(self, folder):
        super().__init__(folder)
        self.clock = FakeClock(folder)

    def serve(self):
        self.env |= self.clock.env
        return super().serve()

    def closed_days(self):
        return len(self.query("SELECT date FROM ledger_closedday"))


@pytest.fixture
def room(tmp_path):
    """Its gaming day ends in about twelve hours."""
    with FakedRoom(tmp_path) as room:
        room.data.mkdir()
        (room.data / "secret-key").write_text("k" * 60)
        room.migrated()
        room.seated = room.evaluate("""
from datetime import UTC, datetime
from casino.room.models import Room
from tests.support.live_room import cookie_for
Room.change(day_ends_hour=(datetime.now(UTC).hour + 12) % 24)
table = make_table(pause_seconds=1, turn_seconds=300)
result = table.pk, [cookie_for(player) for player in seat_players(table, [500] * 3)]
""")
        room.url = room.serve()
        wait_for(lambda: not room.query(UNNUMBERED))
        yield room


def wait_until_the_clock_is(room, verdict):
    wait_for(lambda: get(f"{room.url}/readyz").json().items() >= {"ready": True, "clock": verdict}.items())


def test_play_goes_on_and_no_day_closes_through_jumps_either_way(room):
    clients, today = room.connect(room.url, room.seated), room.query(LAST_DAY)
    for offset, verdict in [(-50, "ok"), (10 * DAY, "jumped"), (0, "ok"), (-30 * DAY, "jumped"), (0, "ok")]:
        play_hand(clients)
        room.clock.set(offset)
        wait_until_the_clock_is(room, verdict)
        play_hand(clients)
        wait_for(lambda: not room.query(UNNUMBERED))
        assert (room.closed_days(), room.query(LAST_DAY)) == (0, today)
    assert room.query("SELECT MAX(julianday(posted_at)) - MIN(julianday(posted_at)) < 0.1 FROM ledger_entry") == [(1,)]
    assert "Every chip is accounted for." in room.manage("audit")


def test_a_room_that_was_down_for_a_month_catches_up_by_itself(room):
    room.processes[0].kill()
    room.processes.pop().wait()
    room.clock.set(30 * DAY)
    room.url = room.serve()
    wait_until_the_clock_is(room, "ok")
    room.query("UPDATE clock_timecheck SET settles_at = settles_at - 595")  # most of the time that it waits
    wait_for(lambda: room.closed_days() == 30, seconds=60)
