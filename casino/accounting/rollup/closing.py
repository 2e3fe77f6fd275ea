"""Sealing a day, in the transaction that closes it."""

from typing import Any

from casino.accounting import chart_of_accounts
from casino.accounting.models import Earning, LoggedException, Seal, Taking
from casino.ledger.models import ClosedDay
from casino.room.models import Room

from . import day_figures, hashes, subtotals


def seal_days(**_: Any) -> None:
    latest = Seal.objects.order_by("day").last()
    for day in ClosedDay.objects.filter(**{"date__gt": latest.pk} if latest else {}).order_by("date"):
        latest = _seal(day, latest.hash if latest else hashes.NO_DAY)


def _seal(day: ClosedDay, previous: str) -> Seal:
    subtotals.carry_forward(day.last_number, end_page=True)
    stretch = subtotals.Stretch(day.first_number, day.last_number)
    earnings = day_figures.earnings(stretch, day.starts_at)
    takings = list(day_figures.takings(stretch, day.starts_at, day.ends_at))
    for row in earnings + takings:
        row.day = day
    Earning.objects.bulk_create(earnings)
    Taking.objects.bulk_create(takings)
    logged = day_figures.logged_exceptions(day.starts_at, day.ends_at)
    LoggedException.objects.bulk_create(LoggedException(day=day, logged=each) for each in logged)
    return Seal.objects.create(
        day=day,
        previous=previous,
        hash=hashes.digest(day, previous),
        room_name=Room.current().name,
        two_person=day_figures.two_person(day.starts_at, day.ends_at),
        chart=chart_of_accounts.current(),
    )
