"""The games that a guest list is for, and the list that guards an address."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from casino.core.db.prepared import Prepared
from tables.models import GuestList, Sitting, Table
from tables.schedule.models import ScheduledGame, SeatReservation, Series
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
    named = [(GUARDED[name], pk) for name, pk in parameters.items() if name in GUARDED]
    return [pk for guarded, row in named for pk in Prepared(_list_of, row, guarded=guarded) if pk]


def _list_of(pk: int, guarded: tuple[Any, str]) -> Any:
    model, column = guarded
    return model.objects.filter(pk=pk).values_list(column, flat=True)


def owner(guest_list: GuestList) -> Series | Tournament | Table | None:
    """What it is the list of. Nothing is, once its game has stopped being private."""
    return (
        Series.objects.filter(guest_list=guest_list).first()
        or Tournament.objects.filter(guest_list=guest_list).last()
        or Table.objects.defer("state").filter(guest_list=guest_list).last()
    )


def games(guest_list: GuestList) -> list[Game]:
    """What is being played, and then what comes next."""
    tables = Table.objects.defer("state").filter(guest_list=guest_list, kind=Table.Kind.CASH, status__in=Table.UNCLOSED)
    tournaments = Tournament.objects.filter(guest_list=guest_list).exclude(status__in=Tournament.OVER)
    dates = ScheduledGame.objects.filter(
        series__guest_list=guest_list, status=ScheduledGame.Status.PLANNED, tournament=None
    )
    return [*tables.order_by("pk"), *tournaments.order_by("starts_at")[:1], *dates.order_by("starts_at")[:1]]


def is_playing(guest_list: GuestList, player_id: int) -> bool:
    """Whether the player has a seat or an entry in one of its games."""
    seats = Sitting.objects.current().filter(table__guest_list=guest_list, player=player_id)
    entries = TournamentEntry.objects.filter(tournament__guest_list=guest_list, player=player_id)
    return seats.exists() or entries.filter(status__in=TournamentEntry.LIVE).exists()


def reservations(guest_list: GuestList, player_id: int) -> QuerySet[SeatReservation]:
    return SeatReservation.objects.to_come().filter(game__series__guest_list=guest_list, player=player_id)


def waitlist_spots(guest_list: GuestList, player_id: int) -> QuerySet[WaitlistSpot]:
    return WaitlistSpot.objects.filter(table__guest_list=guest_list, player=player_id)
