"""A season's events and its table, and the club's all-time record."""

from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, F, Q, QuerySet

from casino.ledger import accounts
from casino.ledger.models import Account
from tables.tournaments.models import Knockout, Season, Tournament, TournamentEntry
from tables.tournaments.rules import standings
from tables.tournaments.rules.standings import Finish, Line, Scoring


class Standings(NamedTuple):
    events: list[Tournament]  # those that count, in the order in which they finished
    lines: list[Line]


def standings_of(season: Season) -> Standings:
    finished = season.events.filter(status=Tournament.Status.FINISHED).order_by("ended_at", "pk")
    events = list(finished.only("name", "started_at", "entry_count", "season"))
    return Standings(events, _table(season.key, tuple(event.pk for event in events), season.scoring))


@lru_cache(maxsize=16)
def _table(season_key: UUID, event_ids: tuple[int, ...], scoring: Scoring) -> list[Line]:
    """A finished tournament's results never change, so neither does the table for the same events and scoring."""
    knocked_out = Knockout.objects.filter(by__tournament__in=event_ids)
    knockouts = Counter(knocked_out.values_list("by", flat=True))
    entries = TournamentEntry.objects.filter(tournament__in=event_ids).exclude(place=None).order_by("pk")
    results: dict[int, list[Finish]] = {pk: [] for pk in event_ids}
    for pk, event_id, player_id, place, removed in entries.values_list(
        "pk", "tournament", "player", "place", "removed"
    ):
        results[event_id].append(Finish(player_id, place or 0, knockouts[pk], removed))
    return standings.table(results.values(), scoring)


def to_come(season: Season) -> QuerySet[Tournament]:
    return season.events.exclude(status__in=Tournament.OVER).order_by("starts_at", "pk")


def fund_of(season: Season) -> int:
    fund = Account.objects.filter(code=accounts.code(Account.Kind.SEASON_FUND, season.pk))
    return fund.values_list("balance", flat=True).first() or 0


def final_of(season: Season) -> Tournament | None:
    """One that was canceled before its start no longer counts."""
    return season.finals.exclude(status=Tournament.Status.CANCELED, started_at=None).first()


def with_a_stake(player_id: int) -> list[Season]:
    """Those whose fund has yet to be paid out, and may hold something for this player."""
    unpaid = Season.objects.filter(status__in=[Season.Status.OPEN, Season.Status.CLOSED])
    played = TournamentEntry.objects.filter(player=player_id).exclude(status=TournamentEntry.Status.WITHDRAWN)
    return [each for each in unpaid.filter(pk__in=played.values("tournament__season")).order_by("pk") if fund_of(each)]


def paid_in(season: Season) -> Counter[int]:
    """What each player's entries have put into the fund."""
    entries = TournamentEntry.objects.filter(tournament__season=season, tournament__final_prizes__isnull=False)
    parts: Counter[int] = Counter()
    counted = entries.exclude(status=TournamentEntry.Status.WITHDRAWN)
    for player_id, chips in counted.values_list("player", "tournament__to_fund"):
        parts[player_id] += chips
    return +parts


def all_time() -> QuerySet[Any, Any]:
    """Each player's record in the room's public tournaments. `details_of` has the rest."""
    finishes = TournamentEntry.objects.filter(TournamentEntry.PUBLIC_FINISH)
    records = finishes.values("player").annotate(
        wins=Count("pk", filter=Q(place=1)), cashes=Count("pk", filter=Q(prize__gt=0))
    )
    return records.order_by("-wins", "-cashes", "player")


def details_of(player_ids: list[int]) -> dict[int, dict[str, Any]]:
    """The rest of these players' all-time records."""
    finishes = TournamentEntry.objects.filter(TournamentEntry.PUBLIC_FINISH, player__in=player_ids)
    rows = finishes.values("player", name=F("player__username"), bot=F("player__is_bot")).annotate(
        played=Count("tournament", distinct=True), knockout_count=Count("knockouts")
    )
    return {row["player"]: dict(row) for row in rows}
