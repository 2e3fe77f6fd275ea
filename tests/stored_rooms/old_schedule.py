"""A schedule with every kind of change that 0.1.0 could make to a date, on top of the stored room's Friday game."""

from tests.stored_rooms.write import FOLDER

CUP = """json_object('name', 'Nightly', 'buy_in', 100, 'fee', 10, 'guarantee', 500, 'structure_id', 4)"""
CHANGES = [
    # Fridays: the reserved 6th is moved to Saturday, the 13th is skipped, and the 20th is moved to a day with a game.
    "UPDATE schedule_game SET moved = 1, starts_at = '2026-03-07 15:00:00', closes_at = '2026-03-07 19:00:00', "
    "revision = 1 WHERE id = 1",
    "UPDATE schedule_game SET status = 'skipped', due_at = NULL WHERE id = 2",
    "UPDATE schedule_game SET moved = 1, starts_at = '2026-03-27 12:00:00', closes_at = '2026-03-27 16:00:00' "
    "WHERE id = 3",
    # A Monday that was moved, and then dropped with its weekday.
    "INSERT INTO schedule_game (id, date, starts_at, closes_at, moved, status, why_off, reminded, uid, revision, "
    "series_id) VALUES (50, '2026-03-09', '2026-03-10 19:00:00', '2026-03-10 23:00:00', 1, 'dropped', '', 0, "
    "hex(randomblob(16)), 2, 1)",
    # A Thursday's tournament lost its guarantee and became a sit-and-go, and then its series went to Sundays.
    "INSERT INTO schedule_series (id, key, kind, setup, time_zone, weekdays, first_date, starts, min_players, "
    f"grace_minutes, ended) VALUES (2, hex(randomblob(16)), 'tournament', {CUP}, 'UTC', '[6]', '2026-03-05', "
    "'19:00:00', 3, 10, 0)",
    "INSERT INTO schedule_game (id, date, starts_at, moved, status, why_off, reminded, uid, revision, series_id, "
    "tournament_id) VALUES (60, '2026-03-05', '2026-03-05 19:00:00', 0, 'done', '', 0, hex(randomblob(16)), 0, 2, 1)",
]
PLAN = """
from datetime import UTC, datetime
from django.db import transaction
from casino.notifications.models import Notice
from casino.players.actors import SYSTEM
from tables.schedule.services.edits import Edit
from tables.schedule.models import ScheduledGame
from tables.tournaments.models import Tournament

notices = Notice.objects.count()
for series_id in (1, 2):
    with transaction.atomic():
        Edit(series_id, SYSTEM, datetime(2026, 3, 4, 20, tzinfo=UTC)).apply()
games = ScheduledGame.objects.filter(pk__in=[1, 2, 3, 4, 50, 60]).order_by("pk")
tournament = Tournament.objects.get(pk=1)
result = {
    "dates": [f"{game.starts_at:%d %H:%M} {game.status}" for game in games],
    "first": [games[0].uid.hex, games[0].revision, games[0].reservations.count()],
    "tournament": [tournament.status, tournament.entry_count, tournament.guarantee, tournament.edited],
    "sequence_kept": tournament.revision > datetime(2026, 3, 4, 20, tzinfo=UTC).timestamp() // 60,
    "told": Notice.objects.count() - notices,
}
with transaction.atomic():
    edit = Edit(1, SYSTEM, datetime(2026, 3, 4, 20, tzinfo=UTC))
    edit.series.weekdays = [0, 4]
    edit.apply()
monday = ScheduledGame.objects.get(pk=50)
result["with_mondays"] = f"{monday.starts_at:%d %H:%M} {monday.status}"
"""


def write_old_room(room):
    room.unpack(FOLDER / "0.1.0")
    for change in CHANGES:
        room.query(change)


def assert_the_next_plan_changes_nothing(room):
    assert room.evaluate(PLAN) == {
        "dates": [
            "07 15:00 planned",
            "13 19:00 skipped",
            "27 12:00 planned",
            "27 19:00 planned",
            "10 19:00 dropped",
            "05 19:00 planned",
        ],
        "first": ["bd79637efc98418a85801373a00f70d3", 1, 1],
        "tournament": ["registering", 2, 0, ["guarantee"]],
        "sequence_kept": True,
        "told": 0,
        "with_mondays": "10 19:00 planned",
    }
