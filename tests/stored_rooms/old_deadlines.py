"""0.1.0 kept the schedule's and the waitlists' deadlines as dates and times, and its lost time in another app."""

from datetime import UTC, datetime

import pytest

from tests.stored_rooms.write import FOLDER

CHANGES = [
    "UPDATE gameplay_clock SET lost_seconds = 12.5",
    "INSERT INTO waitlist_place VALUES (3, 4, '2026-03-04 20:01:30.250000', 12.5, 1, 1), (4, NULL, NULL, 0, 2, 1)",
    "UPDATE sqlite_sequence SET seq = 40 WHERE name = 'waitlist_place'",
    "INSERT INTO room_logentry (at, action, target_type, target_id, before, after, why, two_person, actor_id) "
    "VALUES ('2026-03-04 20:00:00', 'Skipped a scheduled date', 'schedule.game', '1', '{}', '{}', '', 1, 1)",
]
READ = """
from django.test import Client
from casino.clock.models import Downtime
from tables.schedule.models import ScheduledGame, Series
from tables.waitlist.models import WaitlistSpot

game, staff_client = ScheduledGame.objects.get(pk=1), Client(SERVER_NAME="localhost")
staff_client.force_login(make_staff())
result = {
    "due": [game.due_at, Series.objects.get(pk=1).due_at, *WaitlistSpot.objects.values_list("held_until", flat=True)],
    "reserved": game.reservations.count(),
    "lost": Downtime.objects.get().lost_seconds,
    "next_spot": WaitlistSpot.objects.create(table_id=1, player_id=3).pk,
    "logged": "Night Game" in staff_client.get("/log/?q=skipped").text,
}
"""


def write_old_room(room):
    room.unpack(FOLDER / "0.1.0")
    for change in CHANGES:
        room.query(change)


def assert_they_are_kept(room):
    times = [(6, 18, 30), (5, 20), (4, 20, 1, 30, 250_000)]
    due = [pytest.approx(datetime(2026, 3, *each, tzinfo=UTC).timestamp(), abs=0.001) for each in times]
    assert room.evaluate(READ) == {"due": [*due, None], "reserved": 1, "lost": 12.5, "next_spot": 41, "logged": True}
