"""What the lobby shows of its reader."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from casino.live import news
from tables.models import Sitting
from tables.schedule.models import ScheduledGame, SeatReservation
from tables.tournaments.models import TournamentEntry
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
    reservations = SeatReservation.objects.filter(player__in=player_ids, game__status=ScheduledGame.Status.PLANNED)
    for player_id, game_id in reservations.order_by("pk").values_list("player", "game"):
        marks[player_id].append(f"game-{game_id}")
    entries = TournamentEntry.objects.filter(player__in=player_ids, status__in=TournamentEntry.LIVE)
    for player_id, tournament_id in entries.order_by("pk").values_list("player", "tournament"):
        marks[player_id].append(f"tournament-{tournament_id}")
    return marks
