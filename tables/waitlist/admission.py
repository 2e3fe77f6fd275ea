"""Who may take which seat. A seat that has just come free belongs to the waitlist even before it is offered."""

import math
from datetime import datetime, timedelta

from casino.clock import room_time
from casino.core.db.prepared import Prepared
from casino.core.errors import Refused
from tables.models import Sitting, Table

from .models import WaitlistSpot

REMOVED_FOR = timedelta(hours=1)


class Waitlist:
    """A table's seats and spots as they stand. Read it under the table's lock."""

    def __init__(self, table: Table) -> None:
        self.table = table
        seated = Prepared(lambda pk: Sitting.objects.current().filter(table=pk).values_list("player", "seat"), table.pk)
        spots = Prepared(lambda pk: WaitlistSpot.objects.filter(table=pk), table.pk)
        self.seated: dict[int, int] = dict(seated)
        self.spots = {spot.player_id: spot for spot in spots}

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


def ended_sittings(table: Table, player_id: int, *, within: timedelta) -> Prepared[Sitting]:
    """The player's at this table, oldest first."""
    return Prepared(
        lambda table_id, player_id, since: Sitting.objects.filter(
            table=table_id, player=player_id, ended_at__gt=since
        ).order_by("pk"),
        table.pk,
        player_id,
        room_time.now() - within,
    )


def removed_until(table: Table, player_id: int) -> datetime | None:
    """When a player whom the floor removed may sit here again, if that is still to come."""
    recent = ended_sittings(table, player_id, within=REMOVED_FOR)
    return max((each.ended_at + REMOVED_FOR for each in recent if each.removed and each.ended_at), default=None)


def require_not_removed(table: Table, player_id: int) -> None:
    if until := removed_until(table, player_id):
        minutes = math.ceil((until - room_time.now()) / timedelta(minutes=1))
        wait = f"{minutes} minutes" if minutes > 1 else "a minute"
        raise Refused(f"The floor removed you from this table less than an hour ago. You can sit here again in {wait}.")


def admit(waitlist: Waitlist, player_id: int, seat: int) -> None:
    """Lets the player into an empty seat, using up their spot, unless someone has a better right to it."""
    mine = waitlist.spots.get(player_id)
    if any(spot.seat == seat and spot != mine for spot in waitlist.spots.values()):
        raise Refused(f"Seat {seat} is reserved.")
    if mine is None and not waitlist.spare_seats:
        raise Refused("Others are waiting for this seat. Join the waitlist.")
    if mine in waitlist.waiting[len(waitlist.free_seats) :]:
        raise Refused("Others are ahead of you on the waitlist.")
    if mine:
        mine.delete()
