"""A finished hand against the deck that was committed to."""

from typing import NamedTuple

from gameplay.fairness import Deck, positions_of
from gameplay.fairness.deck import tree_of

from .past import Past


class Position(NamedTuple):
    number: int
    card: str
    salt: bytes
    seat: int | None  # to which it was first dealt


def fault_in(past: Past) -> str:
    """Checks what no player can: every card, drawn or reshuffled, in every seat."""
    if not (deck := past.deck):
        return "No deck was committed to."
    if Deck.of(deck.key).commitment != deck.commitment:
        return "Its deck is not the one that was committed to."
    if deck.sealed().seal != deck.seal:
        return "Its seeds are not those that were sealed."
    if not past.steps.dealt_by(lambda _: deck.cards(past.steps.seats), deck.reshuffle):
        return "Its cards are not those that its deck and seeds give."
    return ""


def lay_out(past: Past) -> list[Position]:
    """The whole deck, in the order of dealing."""
    if not (deck := past.deck):
        return []
    *_, hand = past.steps
    tree = tree_of(deck.key)
    holders = {position: seat for seat in hand.players for position in positions_of(deck, hand, seat)}
    return [Position(n, tree.cards[n], tree.salts[n], holders.get(n)) for n in deck.positions(past.steps.seats)]
