"""When the room is busy."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Case, Sum, When

from casino.accounting.reports.periods import DAY
from casino.accounting.reports.spans import Span
from casino.clock import room_time
from casino.core.db.prepared import Prepared
from casino.room.models import Room

from ..models import HourOfPlay

HOUR = 3600
TENTH = Decimal("0.1")


class Busy(NamedTuple):
    """The average for one hour of one weekday."""

    players: float
    table_hours: float


def first_day() -> date | None:
    return Prepared(lambda: HourOfPlay.objects.order_by("day").values_list("day", flat=True)).first()


def table_hours(spans: Iterable[Span]) -> dict[Span, Decimal]:
    wanted = set(spans)
    rows = HourOfPlay.objects.filter(day__range=(min(wanted)[0], max(until for _, until in wanted)))
    by_day = list(rows.values_list("day").annotate(Sum("table_seconds")))
    return {
        (since, until): (Decimal(sum(n for day, n in by_day if since <= day <= until)) / HOUR).quantize(TENTH)
        for since, until in wanted
    }


def in_order(room: Room) -> list[int]:
    """The hours on the room's clock, from the start of a gaming day."""
    return [(room.day_ends_hour + passed) % 24 for passed in range(24)]


def by_weekday(span: Span, room: Room) -> dict[tuple[int, int], Busy]:
    """By weekday, from 0, and hour. An hour before the first day of play, or still to come, lowers no average."""
    since, until = max(span[0], first_day() or span[0]), span[1]
    dates = [since + n * DAY for n in range((until - since).days + 1)]
    days = {each.weekday(): dates[at::7] for at, each in enumerate(dates[:7])}
    # SQLite would work out each row's weekday in Python.
    weekday_of = Case(*(When(day__in=own, then=weekday) for weekday, own in days.items()), default=0)
    now, order = room_time.now(), in_order(room)
    to_come = order[order.index(now.astimezone(room.zone).hour) + 1 :] if room.gaming_day(now) == until else []
    rows = HourOfPlay.objects.filter(day__range=(since, until)).values_list(weekday_of, "hour")
    found = {}
    for weekday, hour, players, seconds in rows.annotate(Sum("players"), Sum("table_seconds")):
        times = max(len(days[weekday]) - (weekday == until.weekday() and hour in to_come), 1)
        found[weekday, hour] = Busy(players / times, seconds / HOUR / times)
    return found
