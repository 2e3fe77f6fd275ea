"""What the chips are wanted for: a seat, a top-up, or a tournament's entry, rebuy or add-on."""

from collections.abc import Callable
from typing import NamedTuple

from django.db import transaction

from casino.core.errors import Refused
from casino.core.shown_terms import INCOMPLETE, Terms
from casino.ledger.services import NotEnoughChips
from tables import services as tables
from tables.models import Sitting
from tables.seats import seating
from tables.tournaments.books.offers import Offer
from tables.tournaments.models import Purchase, Tournament
from tables.tournaments.services import entering
from tables.waitlist.admission import Waitlist

BUY: dict[str, Callable[..., object]] = {
    Purchase.Kind.ENTRY: entering.register,
    Purchase.Kind.REBUY: entering.rebuy,
    Purchase.Kind.ADD_ON: entering.add_on,
}


class BuyIn(NamedTuple):
    amount: int
    shown: Terms
    table_id: int | None = None
    seat: int | None = None  # none for a top-up
    tournament_id: int | None = None
    purchase: str = Purchase.Kind.ENTRY  # in a tournament

    def lock(self, player_id: int) -> None:
        """Call it before any chip moves: everywhere, a table or a tournament is locked before a wallet."""
        if self.table_id:
            tables.lock(self.table_id)
        else:
            Tournament.objects.select_for_update(no_key=True).filter(pk=self.tournament_id or 0).first()
            own = Sitting.objects.current().filter(player=player_id, entry__tournament=self.tournament_id or 0)
            for table_id in own.values_list("table", flat=True):
                tables.lock(table_id)

    @transaction.atomic
    def make(self, player_id: int, key: str) -> int | None:
        """Returns the seat, if it took one. That is another than was chosen if somebody else has that by now."""
        if not self.table_id:
            offer = Offer.of(Tournament.objects.get(pk=self.tournament_id or 0), Purchase.Kind(self.purchase))
            if self.seat or (self.shown == offer.terms and self.amount != offer.cost):
                raise Refused(INCOMPLETE)
            BUY[offer.kind](tournament_id=self.tournament_id or 0, player_id=player_id, key=key, shown=self.shown)
            return None
        if not self.seat:
            seating.top_up(table_id=self.table_id, player_id=player_id, amount=self.amount, key=key, shown=self.shown)
            return None
        seat = _best_seat(Waitlist(tables.lock(self.table_id)), player_id, self.seat)
        seating.sit(
            table_id=self.table_id, player_id=player_id, seat=seat, amount=self.amount, key=key, shown=self.shown
        )
        return seat

    def require_only_chips_lacking(self, player_id: int, key: str) -> None:
        """Tries it, so that any other reason against it is given in the buy-in's own words."""
        try:
            with transaction.atomic():
                self.make(player_id, key)
                raise Refused("Your wallet already has enough chips for that.")
        except NotEnoughChips:
            pass


def _best_seat(waitlist: Waitlist, player_id: int, chosen: int) -> int:
    if chosen in waitlist.free_seats or chosen > waitlist.table.seats:
        return chosen
    held = spot.seat if (spot := waitlist.spots.get(player_id)) else None
    return held or next(iter(waitlist.free_seats), chosen)
