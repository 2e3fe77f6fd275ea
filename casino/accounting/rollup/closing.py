"""Sealing a day, in the transaction that closes it."""

from typing import Any

from casino.accounting import chart_of_accounts
from casino.accounting.models import DayClosing, DayRevenue, LoggedException, TenderTotal
from casino.ledger.models import ClosedDay
from casino.room.models import Room

from . import day_figures, hashes, subtotals


def seal_days(**_: Any) -> None:
    latest = DayClosing.objects.order_by("day").last()
    for day in ClosedDay.objects.filter(**{"date__gt": latest.pk} if latest else {}).order_by("date"):
        latest = _seal(day, latest.hash if latest else hashes.NO_DAY)


def _seal(day: ClosedDay, previous: str) -> DayClosing:
    subtotals.carry_forward(day.last_number, end_page=True)
    journal = subtotals.JournalRange(day.first_number, day.last_number)
    earnings = day_figures.revenue(journal)
    takings = list(day_figures.tender_totals(journal, day.starts_at, day.ends_at))
    for row in earnings + takings:
        row.day = day
    DayRevenue.objects.bulk_create(earnings)
    TenderTotal.objects.bulk_create(takings)
    logged = day_figures.logged_exceptions(day.starts_at, day.ends_at)
    LoggedException.objects.bulk_create(LoggedException(day=day, logged=each) for each in logged)
    return DayClosing.objects.create(
        day=day,
        previous=previous,
        hash=hashes.digest(day, previous),
        room_name=Room.current().name,
        two_person=day_figures.two_person(day.starts_at, day.ends_at),
        chart_of_accounts=chart_of_accounts.current(),
    )
