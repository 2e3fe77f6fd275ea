"""The games that a guest list is for, and the list that guards an address."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q

from tables.models import GuestList, Sitting, Table
from tables.schedule.models import ScheduledGame, SeatReservation
from tables.tournaments.models import Tournament, TournamentEntry
from tables.waitlist.models import WaitlistSpot

Game = Table | Tournament | ScheduledGame

# By a route's parameter: the rows that it names, and their list.
GUARDED: dict[str, tuple[Any, str]] = {
    "table_id": (Table, "guest_list"),
    "tournament_id": (Tournament, "guest_list"),
    "game_id": (ScheduledGame, "series__guest_list"),
}


def lists_guarding(parameters: Mapping[str, Any]) -> list[int]:
    named = [(*GUARDED[name], pk) for name, pk in parameters.items() if name in GUARDED]
    found = [pk for model, column, row in named for pk in model.objects.filter(pk=row).values_list(column, flat=True)]
    return [pk for pk in found if pk]


def games(guest_list: GuestList) -> list[Game]:
    """What is being played, and then what comes next."""
    tables = Table.objects.defer("state").filter(guest_list=guest_list, kind=Table.Kind.CASH, status__in=Table.UNCLOSED)
    tournaments = Tournament.objects.filter(guest_list=guest_list).exclude(status__in=Tournament.OVER)
    dates = ScheduledGame.objects.filter(
        series__guest_list=guest_list, status=ScheduledGame.Status.PLANNED, tournament=None
    )
    return [*tables.order_by("pk"), *tournaments.order_by("starts_at")[:1], *dates.order_by("starts_at")[:1]]


def has_a_place(guest_list: GuestList, player_id: int) -> bool:
    """Whether the player has a seat, a place in line, an entry or a reservation in one of its games."""
    at_table = Q(table__guest_list=guest_list, player=player_id)
    entered = Q(tournament__guest_list=guest_list, player=player_id, status__in=TournamentEntry.LIVE)
    reserved = Q(game__series__guest_list=guest_list, game__status=ScheduledGame.Status.PLANNED, player=player_id)
    places = [Sitting.objects.current().filter(at_table), WaitlistSpot.objects.filter(at_table)]
    return any(
        rows.exists()
        for rows in [*places, TournamentEntry.objects.filter(entered), SeatReservation.objects.filter(reserved)]
    )
