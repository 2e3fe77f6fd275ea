"""Who may take which seat. A seat that has just come free belongs to the waitlist even before it is offered."""

import math
from datetime import datetime, timedelta

from django.db.models import Max

from casino.clock import room_time
from casino.core.errors import Refused
from tables.models import Table

from .models import WaitlistSpot

REMOVED_FOR = timedelta(hours=1)


class Waitlist:
    """A table's seats and spots as they stand. Read it under the table's lock."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.seated = dict(table.sittings.current().values_list("player_id", "seat"))
        self.spots = {spot.player_id: spot for spot in WaitlistSpot.objects.filter(table=table)}

    @property
    def waiting(self) -> list[WaitlistSpot]:
        return [spot for spot in self.spots.values() if spot.seat is None]

    @property
    def free_seats(self) -> list[int]:
        """Neither taken nor held."""
        used = {*self.seated.values(), *(spot.seat for spot in self.spots.values())}
        return [seat for seat in range(1, self.table.seats + 1) if seat not in used]

    @property
    def spare_seats(self) -> list[int]:
        """Still free once everyone waiting has one."""
        return self.free_seats[len(self.waiting) :]

    def has(self, player_id: int) -> bool:
        return player_id in self.seated or player_id in self.spots


def removed_until(table: Table, player_id: int) -> datetime | None:
    """When a player whom the floor removed may sit here again, if that is still to come."""
    removals = table.sittings.filter(player_id=player_id, removed=True, ended_at__gt=room_time.now() - REMOVED_FOR)
    left_at: datetime | None = removals.aggregate(last=Max("ended_at"))["last"]
    return left_at and left_at + REMOVED_FOR


def require_not_removed(table: Table, player_id: int) -> None:
    if until := removed_until(table, player_id):
        minutes = math.ceil((until - room_time.now()) / timedelta(minutes=1))
        wait = f"{minutes} minutes" if minutes > 1 else "a minute"
        raise Refused(f"The floor removed you from this table less than an hour ago. You can sit here again in {wait}.")


def admit(table: Table, player_id: int, seat: int) -> None:
    """Lets the player into an empty seat, using up their spot, unless someone has a better right to it."""
    waitlist = Waitlist(table)
    mine = waitlist.spots.get(player_id)
    if any(spot.seat == seat and spot != mine for spot in waitlist.spots.values()):
        raise Refused(f"Seat {seat} is reserved.")
    if mine is None and not waitlist.spare_seats:
        raise Refused("Others are waiting for this seat. Join the waitlist.")
    if mine in waitlist.waiting[len(waitlist.free_seats) :]:
        raise Refused("Others are ahead of you on the waitlist.")
    if mine:
        mine.delete()
