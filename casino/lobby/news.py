"""What the lobby shows of its reader."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet

from casino.clock import room_time
from casino.live import news
from tables.models import Sitting
from tables.schedule.models import GameAnswer, ScheduledGame, SeatReservation
from tables.tournaments.models import Tournament, TournamentAnswer, TournamentEntry
from tables.waitlist.selectors import spots_of


@news.source("own_seats", default=None, template="lobby/seats.html")
def own_seats(player_ids: Collection[int]) -> dict[int, dict[str, list[Any]]]:
    found: defaultdict[int, dict[str, list[Any]]] = defaultdict(lambda: {"sittings": [], "spots": []})
    sittings = Sitting.objects.current().exclude_practice().filter(player__in=player_ids).order_by("pk")
    about_table = ("table", "table__name", "table__status", "table__paused")
    for sitting in sittings.values("player", "pk", "seat", "stack", "status", *about_table):
        found[sitting.pop("player")]["sittings"].append(sitting | {"status": Sitting.Status(sitting["status"]).label})
    for spot in spots_of(player_ids).values("player", "pk", "seat", "position", "table", "table__name"):
        found[spot.pop("player")]["spots"].append(spot)
    return found


@news.source("mine")
def mine(player_ids: Collection[int]) -> dict[int, list[str]]:
    """The values of `data-mine` that mark a feed's element as the reader's own."""
    marks = {pk: [f"player-{pk}"] for pk in player_ids}
    recent = Q(game__status=ScheduledGame.Status.PLANNED) | Q(game__starts_at__gt=room_time.now() - timedelta(days=2))
    reservations = SeatReservation.objects.filter(recent, player__in=player_ids)
    for player_id, game_id in reservations.order_by("pk").values_list("player", "game"):
        marks[player_id].append(f"game-{game_id}")
    entries = TournamentEntry.objects.filter(player__in=player_ids, status__in=TournamentEntry.LIVE)
    places = entries.order_by("pk").values_list("player", "tournament", "sitting__table")
    for player_id, tournament_id, table_id in places:
        marks[player_id] += [f"tournament-{tournament_id}", f"table-{table_id or 0}"]
    answers: dict[str, QuerySet[Any]] = {
        ScheduledGame.noun: GameAnswer.objects.filter(occasion__status=ScheduledGame.Status.PLANNED),
        Tournament.noun: TournamentAnswer.objects.filter(occasion__status=Tournament.Status.REGISTERING),
    }
    for noun, rows in answers.items():
        own = rows.filter(player__in=player_ids).order_by("pk")
        for player_id, occasion_id, choice in own.values_list("player", "occasion", "choice"):
            marks[player_id].append(f"{noun}-{occasion_id}-{choice}")
    return marks
