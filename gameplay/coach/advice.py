"""A sound draw, by the bots' own rules of thumb, and the reason for it."""

from typing import NamedTuple

from gameplay.bots import drawing
from gameplay.engine import JOKER, Cards, Category, Variant, high

from .chances import LOW_RANKS

SETS = {
    Category.PAIR: "your pair",
    Category.TWO_PAIR: "your two pair",
    Category.THREE_OF_A_KIND: "your three of a kind",
}


class Advice(NamedTuple):
    discards: Cards
    why: str


def advise(cards: Cards, variant: Variant) -> Advice:
    discards = drawing.discards(cards, variant)
    return Advice(discards, _why(cards, tuple(card for card in cards if card not in discards)))


def _why(cards: Cards, kept: Cards) -> str:
    category = high(cards).category
    if kept == cards:
        return f"Stand pat: your {'high' if category >= Category.STRAIGHT else 'low'} hand is made."
    naturals = [card for card in kept if card != JOKER]
    ranks = {card[0] for card in naturals}
    if len(kept) == 1:
        return f"Keep only the {'ace' if naturals else 'joker'}, and draw four."
    if len(ranks) < len(naturals):
        return f"Keep {SETS[category]}, and play for high."
    if ranks == {"A"}:
        return "Keep your two aces."
    if ranks <= LOW_RANKS:
        return "Keep your low cards, and play for low."
    if len(kept) == 4:
        return f"Draw one to a {'flush' if len({card[1] for card in naturals}) == 1 else 'straight'}."
    return "Little to build on: keep your highest cards."
