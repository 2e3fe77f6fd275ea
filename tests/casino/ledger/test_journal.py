from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine
from django.db import transaction
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from casino.accounting.rollup import subtotals
from casino.accounting.rollup.update import update_books
from casino.ledger import journal
from casino.ledger.models import ClosedDay, JournalPosition
from casino.ops.audit.room import audit
from casino.room.models import Room
from tests.support.factories import make_player, make_table, seat_players

pytestmark = pytest.mark.django_db


def at(day, hour, minute=0):
    return time_machine.travel(datetime(2026, 3, day, hour, minute, tzinfo=UTC), tick=False)


def closed():
    days = subtotals.of_days(ClosedDay.objects.order_by("date"))
    return [(day.day, each.last - each.first + 1, each.closing("cage")) for day, each in days.items()]


def test_days_close_at_the_hour_and_catch_up_after_downtime(monkeypatch):
    monkeypatch.setattr(journal, "BATCH", 2)
    with at(1, 12):
        seat_players(make_table(), [100, 200], wallet=50)
    with at(2, 5, 59):
        make_player(chips=1)
        update_books()
        assert closed() == []
    with at(2, 6):
        make_player(chips=9)
    with at(5, 6):
        update_books()
    assert closed() == [(1, 5, -401), (2, 1, -410), (3, 0, -410), (4, 0, -410)]
    first = subtotals.JournalRange(1, 5)
    assert [first.closing(kind) for kind in ("cage", "stack", "wallet")] == [-401, 300, 101]
    assert [first.totals["wallet", kind] for kind in ("sale", "buy_in")] == [(0, 401), (300, 0)]
    assert (journal.open_day(), audit().problems) == (date(2026, 3, 5), [])


def test_a_room_without_entries_has_no_days():
    update_books()
    assert journal.open_day() is None


def test_a_day_is_as_long_as_the_rooms_clocks_make_it():
    Room.change(time_zone="America/New_York")
    with at(7, 20):
        make_player(chips=1)
    with at(8, 10):
        update_books()
    day = ClosedDay.objects.get()
    assert day.ends_at - day.starts_at == timedelta(hours=23)


def test_a_wrong_clock_neither_reopens_a_day_nor_ends_one():
    with at(1, 12):
        make_player(chips=1)
    with at(2, 7):
        update_books()
    for wrong in (at(1, 13), at(20, 0)):
        with wrong:
            make_player(chips=5)
    with at(2, 8):
        update_books()
    assert closed() == [(1, 1, -1)]
    assert [position.day.day for position in JournalPosition.objects.order_by("number")] == [1, 2, 2]


ZONES = st.sampled_from(["UTC", "Pacific/Kiritimati", "Pacific/Pago_Pago"])


@pytest.mark.slow(on_both=True)
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(1, 40), ZONES, st.integers(0, 23)), min_size=3, max_size=8))
@example([(25, "Pacific/Pago_Pago", 14)])  # the first day would start after its entry
def test_changing_the_zone_or_hour_changes_no_closed_day(steps):
    with transaction.atomic(), at(1, 0) as clock:
        seen = []
        for hours, zone, hour in steps:
            make_player(chips=hours)
            update_books()
            clock.shift(timedelta(hours=hours))
            Room.change(time_zone=zone, day_ends_hour=hour)
            update_books()
            days = list(ClosedDay.objects.order_by("date").values())
            assert days[: len(seen)] == seen
            seen = days
        for day in ClosedDay.objects.all():
            times = JournalPosition.objects.filter(day=day.date).values_list("entry__posted_at", flat=True)
            assert all(day.starts_at <= each <= day.ends_at for each in times)
        assert audit().problems == []
        transaction.set_rollback(True)
