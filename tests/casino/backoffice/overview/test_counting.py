from datetime import UTC, date, datetime, timedelta
from random import Random

import pytest

from casino.accounting.rollup.update import update_books
from casino.backoffice.overview import counting
from casino.backoffice.overview.figures import hours, players
from casino.backoffice.overview.models import HourOfPlay, Visit
from casino.ledger import journal
from casino.ledger.models import JournalPosition
from casino.room.models import Room
from gameplay.models import HandPlayer
from tests.casino.accounting.month import at, march
from tests.casino.backoffice.overview.weeks import evening, people

pytestmark = pytest.mark.django_db


def counted():
    return list(HourOfPlay.objects.order_by("day", "hour").values_list("day", "hour", "players", "table_seconds"))


@pytest.mark.parametrize("batch", [2, 1000])
def test_each_hand_counts_once_for_the_time_since_the_last(monkeypatch, batch):
    monkeypatch.setattr(counting, "BATCH", batch)
    group = people(4)
    evening(group[:3], 2, minutes=(0, 4, 40, 58, 61))
    counting.catch_up()
    evening(group[1:], 2, 21)
    counting.catch_up()
    counting.catch_up()
    assert counted() == [(march(2), 20, 3, 60 + 240 + 60 + 60), (march(2), 21, 4, 180 + 60)]


def test_the_hour_is_the_rooms_and_the_small_hours_go_with_the_evening_before():
    Room.change(time_zone="Asia/Kolkata")
    evening(people(3), 3, 19, minutes=(29, 31))
    counting.catch_up()
    assert counted() == [(march(3), 0, 3, 60), (march(3), 1, 3, 120)]


def test_a_hand_has_the_day_of_its_entry_when_the_rooms_clock_is_changed():
    """The first is counted only after the change, as in an upgrade. The second is in a day made longer."""
    group = people(3)
    evening(group, 2, 8)
    with at(3, 7):
        update_books()
        Room.change(time_zone="America/Los_Angeles")
    evening(group, 3, 8)
    with at(3, 9):
        update_books()
    counting.catch_up()
    booked = JournalPosition.objects.filter(entry__kind="hand").order_by("number").values_list("day", flat=True)
    assert [day for day, *_ in counted()] == list(booked) == [march(2), march(3)]


def test_a_worker_that_was_overtaken_adds_nothing(monkeypatch):
    evening(people(3), 2)
    settled_id = journal.settled_id

    def overtake(source):
        monkeypatch.setattr(journal, "settled_id", settled_id)
        counting.catch_up()
        return settled_id(source)

    monkeypatch.setattr(journal, "settled_id", overtake)
    counting.catch_up()
    assert counted() == [(march(2), 20, 3, 60)]


def test_an_old_rooms_past_is_counted_a_little_at_a_time(monkeypatch):
    evening(people(3), 2, minutes=(0, 1))
    monkeypatch.setattr(counting, "BATCH", 1)
    counting.catch_up(seconds=0)
    assert Visit.objects.count() == 1 and counting.uncounted_since().date() == march(2)
    monkeypatch.setattr(counting, "BATCH", 1000)
    counting.catch_up()
    assert Visit.objects.count() == 3 and not counting.uncounted_since()


def test_an_average_leaves_out_hours_to_come_and_weeks_before_the_first():
    group = people(6)
    evening(group[:3], 2)
    evening(group, 9)
    counting.catch_up()
    for hour, average in [(19, 4.5), (21, 3)]:
        with at(16, hour):
            assert hours.by_weekday((date(2026, 1, 1), march(16)), Room.current())[0, 20].players == average


def test_the_groups_are_what_each_players_own_days_give(monkeypatch):
    """The hands come in any order, tournaments count and practice does not."""
    monkeypatch.setattr(counting, "BATCH", 20)
    random, start = Random(1), date(2026, 1, 1)
    dealt = [
        (random.randint(1, 25), random.randrange(120), random.choice(["cash", "tournament", "practice"]))
        for _ in range(150)
    ]
    noon = datetime(2026, 1, 1, 12, tzinfo=UTC)
    HandPlayer.objects.bulk_create(
        HandPlayer(player_id=pk, hand_id=1, table_id=1, ended_at=noon + timedelta(days=n), kind=kind, net=0)
        for pk, n, kind in dealt
    )
    counting.catch_up()
    for first, last in [(0, 6), (40, 46), (50, 50), (60, 90), (20, 119), (130, 140)]:
        due = {group: set() for group in players.GROUPS}
        for player in range(1, 26):
            days = [n for pk, n, kind in dealt if pk == player and kind != "practice" and n <= last]
            if days and max(days) >= first:
                due["new" if min(days) >= first else "returning"].add(player)
            if days and first <= max(days) + 28 <= last:
                due["lapsed"].add(player)
        span = (start + timedelta(days=first), start + timedelta(days=last))
        assert players.turnout([span])[span]._asdict() == {group: len(ids) for group, ids in due.items()}
        for group, ids in due.items():
            assert sorted(visit.player_id for visit in players.visits_of(group, span)) == sorted(ids)
