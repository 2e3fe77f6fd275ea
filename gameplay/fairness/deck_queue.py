"""A table's decks. Each is open to pledges during one hand, sealed during the next, and then dealt."""

from collections.abc import Callable

from msgspec import Struct

from .deck import Deck

NewKey = Callable[[], bytes]


class DeckQueue(Struct, frozen=True, array_like=True, gc=False):
    dealt: Deck | None = None
    sealed: Deck | None = None  # None until the table's first hand is due
    open: Deck | None = None

    def upcoming(self, hands_dealt: int) -> dict[int, Deck]:
        """The decks of the next hands, by their numbers."""
        return dict(enumerate(filter(None, (self.sealed, self.open)), hands_dealt + 1))

    def filled(self, new_key: NewKey, hand_due: bool) -> "DeckQueue":
        """Adds an open deck if there is none, and a sealed one if a hand is due."""
        open_deck = self.open or Deck.of(new_key())
        if hand_due and not self.sealed:
            return DeckQueue(self.dealt, open_deck.sealed(), Deck.of(new_key()))
        return self if self.open else DeckQueue(self.dealt, self.sealed, open_deck)

    def for_next_hand(self, new_key: NewKey) -> "DeckQueue":
        """Moves each deck on: the sealed one is dealt, and the open one is sealed."""
        decks = self.filled(new_key, hand_due=True)
        return DeckQueue(dealt=decks.sealed, open=decks.open).filled(new_key, hand_due=True)

    def with_seeds(self, seat: int, player_id: int, pledge: bytes | None, seed: bytes | None) -> "DeckQueue":
        return DeckQueue(
            self.dealt,
            self.sealed.with_seed(seat, player_id, seed) if seed and self.sealed else self.sealed,
            self.open.with_pledge(seat, player_id, pledge) if pledge and self.open else self.open,
        )
