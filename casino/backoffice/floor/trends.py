"""What the charts show. It reads only the rollup's daily sums, so it is as quick in an old room."""

from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Count, Sum

from casino.accounting.models import WHOLE_ROOM, Attendance, DailyStats
from tables.models import Table


class Figures(NamedTuple):
    hands: int = 0
    players: int = 0
    antes: int = 0
    rake: int = 0


class DateRange(NamedTuple):
    """Gaming days, both included."""

    first: date
    last: date

    @property
    def days(self) -> list[date]:
        return [self.first + timedelta(days=n) for n in range((self.last - self.first).days + 1)]


def by_day(period: DateRange, table_id: int = WHOLE_ROOM) -> dict[date, Figures]:
    rows = DailyStats.objects.filter(table_id=table_id, day__range=period).values_list("day", *Figures._fields)
    return dict.fromkeys(period.days, Figures()) | {day: Figures(*figures) for day, *figures in rows}


def in_all(period: DateRange, days: dict[date, Figures], table_id: int = WHOLE_ROOM) -> Figures:
    sums = Figures(*map(sum, zip(*days.values(), strict=True)))
    present = Attendance.objects.filter(table_id=table_id, day__range=period)
    return sums._replace(players=present.values("player_id").distinct().count())  # this needs no sorting


def busiest(period: DateRange) -> list[tuple[int, int, int, int]]:
    """Each table's id, hands, antes and rake."""
    stats = DailyStats.objects.filter(day__range=period).exclude(table_id=WHOLE_ROOM).values_list("table_id")
    sums = stats.annotate(dealt=Sum("hands"), anted=Sum("antes"), raked=Sum("rake"))
    return list(sums.order_by("-dealt", "table_id"))


def by_table(period: DateRange, rows: list[tuple[int, int, int, int]]) -> dict[Table, Figures]:
    """For one page of `busiest`."""
    ids = [pk for pk, *_ in rows]
    tables, players = Table.objects.only("name").in_bulk(ids), _players(period, ids)
    return {tables[pk]: Figures(hands, players[pk], antes, rake) for pk, hands, antes, rake in rows}


def _players(period: DateRange, table_ids: list[int]) -> dict[int, int]:
    present = Attendance.objects.filter(table_id__in=table_ids, day__range=period)
    return dict(present.values_list("table_id").annotate(n=Count("player_id", distinct=True)))
