"""What a tournament sells. Pages show an offer, and the same offer is what is charged."""

from typing import NamedTuple

from casino.core.shown_terms import Terms
from tables.tournaments.models import Purchase, Tournament


class Offer(NamedTuple):
    kind: Purchase.Kind
    game: str
    limit: str
    chips: int
    price: int  # for the pool
    fee: int = 0
    bounty: int = 0

    @classmethod
    def of(cls, tournament: Tournament, kind: Purchase.Kind) -> "Offer":
        game = tournament.game, tournament.limit
        match kind:
            case Purchase.Kind.REBUY:
                return cls(kind, *game, tournament.rebuy_chips, tournament.rebuy_price)
            case Purchase.Kind.ADD_ON:
                return cls(kind, *game, tournament.add_on_chips, tournament.add_on_price)
        return cls(kind, *game, tournament.starting_stack, tournament.buy_in, tournament.fee, tournament.bounty)

    @property
    def cost(self) -> int:
        return self.price + self.fee + self.bounty

    @property
    def terms(self) -> Terms:
        return {name: value for name, value in self._asdict().items() if name != "kind"}
