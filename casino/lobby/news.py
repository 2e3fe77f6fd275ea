"""What the lobby shows of its reader."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet

from casino.clock import room_time
from casino.core.db.prepared import Prepared
from casino.live import news
from tables.models import Sitting
from tables.schedule.models import GameAnswer, ScheduledGame, SeatReservation
from tables.tournaments.models import Tournament, TournamentAnswer, TournamentEntry
from tables.waitlist.selectors import spots_of

ANSWERS: dict[str, QuerySet[Any]] = {
    ScheduledGame.noun: GameAnswer.objects.filter(occasion__status=ScheduledGame.Status.PLANNED),
    Tournament.noun: TournamentAnswer.objects.filter(occasion__status=Tournament.Status.REGISTERING),
}


@news.source("own_seats", default=None, template="lobby/seats.html")
def own_seats(player_ids: Collection[int]) -> dict[int, dict[str, list[Any]]]:
    found: defaultdict[int, dict[str, list[Any]]] = defaultdict(lambda: {"sittings": [], "spots": []})
    for sitting in Prepared(_sittings, player_ids):
        found[sitting.pop("player")]["sittings"].append(sitting | {"status": Sitting.Status(sitting["status"]).label})
    for spot in Prepared(_spots, player_ids):
        found[spot.pop("player")]["spots"].append(spot)
    return found


@news.source("mine")
def mine(player_ids: Collection[int]) -> dict[int, list[str]]:
    """The values of `data-mine` that mark a feed's element as the reader's own."""
    marks = {pk: [f"player-{pk}"] for pk in player_ids}
    for player_id, game_id in Prepared(_reservations, player_ids, room_time.now() - timedelta(days=2)):
        marks[player_id].append(f"game-{game_id}")
    for player_id, tournament_id, table_id in Prepared(_places, player_ids):
        marks[player_id] += [f"tournament-{tournament_id}", f"table-{table_id or 0}"]
    for player_id, tournament_id in Prepared(_finals, player_ids):
        marks[player_id].append(f"tournament-{tournament_id}-qualified")
    for noun, answers in ANSWERS.items():
        for player_id, occasion_id, choice in Prepared(_answers, player_ids, among=answers):
            marks[player_id].append(f"{noun}-{occasion_id}-{choice}")
    return marks


def _sittings(player_ids: Collection[int]) -> Any:
    sittings = Sitting.objects.current().exclude_practice().filter(player__in=player_ids).order_by("pk")
    about_table = ("table", "table__name", "table__status", "table__paused")
    return sittings.values("player", "pk", "seat", "stack", "status", *about_table)


def _spots(player_ids: Collection[int]) -> Any:
    return spots_of(player_ids).values("player", "pk", "seat", "position", "table", "table__name")


def _reservations(player_ids: Collection[int], since: datetime) -> QuerySet[Any, Any]:
    recent = Q(game__status=ScheduledGame.Status.PLANNED) | Q(game__starts_at__gt=since)
    return SeatReservation.objects.filter(recent, player__in=player_ids).order_by("pk").values_list("player", "game")


def _places(player_ids: Collection[int]) -> QuerySet[Any, Any]:
    entries = TournamentEntry.objects.filter(player__in=player_ids, status__in=TournamentEntry.LIVE)
    return entries.order_by("pk").values_list("player", "tournament", "sitting__table")


def _finals(player_ids: Collection[int]) -> QuerySet[Any, Any]:
    finals = Tournament.objects.filter(status=Tournament.Status.REGISTERING, qualifiers__in=player_ids)
    return finals.order_by("pk").values_list("qualifiers", "pk")


def _answers(player_ids: Collection[int], among: QuerySet[Any]) -> QuerySet[Any, Any]:
    return among.filter(player__in=player_ids).order_by("pk").values_list("player", "occasion", "choice")
