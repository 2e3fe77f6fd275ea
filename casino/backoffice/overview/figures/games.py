"""What became of the scheduled games. A tournament with a starting time is one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, OuterRef, Subquery, TextChoices
from django.db.models.functions import Coalesce
from django.urls import reverse

from casino.accounting.reports.periods import Period
from casino.clock import room_time
from tables.models import Sitting, Table
from tables.schedule.models import ScheduledGame, Series
from tables.tournaments.models import Tournament

Status = ScheduledGame.Status
ONE_OFFS = {"cash": "One-off cash games", "tournament": "One-off tournaments"}


class Outcome(TextChoices):
    FILLED = "filled", "Filled"
    RAN = "ran", "Ran"  # with places to spare
    CALLED_OFF = "off", "Called off"  # by the clock
    CANCELED = "canceled", "Canceled"  # by staff


class Date(NamedTuple):
    starts_at: datetime
    route: str
    pk: int
    series: str  # a weekly series' id, or a key of `ONE_OFFS`
    name: str
    outcome: Outcome
    players: int
    seats: int
    why_off: str

    @property
    def was_played(self) -> bool:
        return self.outcome in (Outcome.FILLED, Outcome.RAN)

    @property
    def url(self) -> str:
        return reverse(self.route, args=[self.pk])


class Record(NamedTuple):
    """Of one series."""

    series: str
    name: str
    outcomes: Counter[Outcome]
    players: float  # on average, when it was played
    seats: float


def dates(period: Period) -> list[Date]:
    """Those whose time has come, the latest first."""
    between = (period.starts_at, period.ends_at or room_time.now())
    return sorted([*_games(*between), *_tournaments(*between)], reverse=True)


def records(found: Iterable[Date]) -> list[Record]:
    """Those with the most dates first."""
    by_series = defaultdict(list)
    for each in found:
        by_series[each.series].append(each)
    rows = []
    for series, own in by_series.items():
        played = [each for each in own if each.was_played]
        players = sum(each.players for each in played) / max(len(played), 1)
        seats = sum(each.seats for each in played) / max(len(played), 1)
        outcomes = Counter(each.outcome for each in own)
        rows.append(Record(series, ONE_OFFS.get(series, own[0].name), outcomes, players, seats))
    return sorted(rows, key=lambda row: (-row.outcomes.total(), row.name))


def _games(since: datetime, before: datetime) -> Iterator[Date]:
    """Cash games, and tournaments that were off before their registration opened."""
    sittings = Sitting.objects.filter(table__games=OuterRef("pk")).values("table__games")
    players = Subquery(sittings.annotate(n=Count("player", distinct=True)).values("n"))
    seats = Subquery(Table.objects.filter(games=OuterRef("pk")).order_by("pk").values("seats")[:1])
    games = ScheduledGame.objects.filter(starts_at__gte=since, starts_at__lt=before, tournament=None)
    games = games.exclude(status__in=(Status.PLANNED, Status.DROPPED))
    rows = list(games.values_list("starts_at", "pk", "series", "status", "why_off", players, seats))
    series = Series.objects.in_bulk({row[2] for row in rows})
    off = {Status.CALLED_OFF: Outcome.CALLED_OFF, Status.SKIPPED: Outcome.CANCELED}
    for at, pk, series_id, status, why, sat, most in rows:
        own, outcome = series[series_id], off.get(status) or _turnout(sat or 0, most or 0)
        yield Date(
            at, "game", pk, str(own.pk if own.weekdays else own.kind), str(own), outcome, sat or 0, most or 0, why
        )


def _tournaments(since: datetime, before: datetime) -> Iterator[Date]:
    timed = Tournament.objects.annotate(at=Coalesce("starts_at", "scheduled__starts_at"))
    due = timed.filter(at__gte=since, at__lt=before).exclude(status=Tournament.Status.REGISTERING)
    columns = ("at", "pk", "name", "scheduled__series", "scheduled__status", "status", "called_off")
    rows = list(due.values_list(*columns, "entry_count", "max_entries"))
    weekly = {pk for pk, each in Series.objects.in_bulk({row[3] for row in rows} - {None}).items() if each.weekdays}
    for at, pk, name, series_id, planned, status, called_off, entries, most in rows:
        if called_off:
            outcome, why = Outcome.CALLED_OFF, Tournament.CalledOff(called_off).label
        else:
            outcome, why = Outcome.CANCELED if status == Tournament.Status.CANCELED else _turnout(entries, most), ""
        if planned != Status.DROPPED:
            series = str(series_id if series_id in weekly else Series.Kind.TOURNAMENT)
            yield Date(at, "tournament", pk, series, name, outcome, entries, most, why)


def _turnout(players: int, seats: int) -> Outcome:
    return Outcome.FILLED if players >= seats else Outcome.RAN
