"""Who may take which seat. A seat that has just come free belongs to the line even before it is offered."""

from casino.core.errors import Refused
from tables.models import Table

from .models import Place


class Line:
    """A table's seats and places as they stand. Read it under the table's lock."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.seated = dict(table.sittings.current().values_list("player_id", "seat"))
        self.places = {place.player_id: place for place in Place.objects.filter(table=table)}

    @property
    def waiting(self) -> list[Place]:
        return [place for place in self.places.values() if place.seat is None]

    @property
    def free_seats(self) -> list[int]:
        """Neither taken nor held."""
        used = {*self.seated.values(), *(place.seat for place in self.places.values())}
        return [seat for seat in range(1, self.table.seats + 1) if seat not in used]

    @property
    def spare_seats(self) -> list[int]:
        """Still free once everyone waiting has one."""
        return self.free_seats[len(self.waiting) :]

    def has(self, player_id: int) -> bool:
        return player_id in self.seated or player_id in self.places


def admit(table: Table, player_id: int, seat: int) -> None:
    """Lets the player into an empty seat, using up their place, unless someone has a better right to it."""
    line = Line(table)
    mine = line.places.get(player_id)
    if any(place.seat == seat and place != mine for place in line.places.values()):
        raise Refused(f"Seat {seat} is reserved.")
    if mine is None and not line.spare_seats:
        raise Refused("Others are waiting for this seat. Join the waitlist.")
    if mine in line.waiting[len(line.free_seats) :]:
        raise Refused("Others are ahead of you on the waitlist.")
    if mine:
        mine.delete()
