"""A table's decks. Each is open to pledges during one hand, sealed during the next, and then dealt."""

from collections.abc import Callable

from msgspec import Struct

from .deck import Deck

NewKey = Callable[[], bytes]


class Shoe(Struct, frozen=True, array_like=True, gc=False):
    dealt: Deck | None = None
    sealed: Deck | None = None  # None until the table's first hand is due
    open: Deck | None = None

    def coming(self, hands_dealt: int) -> dict[int, Deck]:
        """The decks of the next hands, by their numbers."""
        return dict(enumerate(filter(None, (self.sealed, self.open)), hands_dealt + 1))

    def stocked(self, new_key: NewKey, hand_due: bool) -> "Shoe":
        """With an open deck, and with a sealed one if a hand is due."""
        open_deck = self.open or Deck.of(new_key())
        if hand_due and not self.sealed:
            return Shoe(self.dealt, open_deck.sealed(), Deck.of(new_key()))
        return self if self.open else Shoe(self.dealt, self.sealed, open_deck)

    def for_next_hand(self, new_key: NewKey) -> "Shoe":
        """Every deck moves on a stage."""
        shoe = self.stocked(new_key, hand_due=True)
        return Shoe(dealt=shoe.sealed, open=shoe.open).stocked(new_key, hand_due=True)

    def with_seeds(self, seat: int, player_id: int, pledge: bytes | None, seed: bytes | None) -> "Shoe":
        return Shoe(
            self.dealt,
            self.sealed.with_seed(seat, player_id, seed) if seed and self.sealed else self.sealed,
            self.open.with_pledge(seat, player_id, pledge) if pledge and self.open else self.open,
        )
