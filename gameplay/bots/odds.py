"""What share of the pot a hand can expect, against opponents known only by their draws and bets."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from gameplay.engine import DECK, Card, Category, Choice, Variant, high, low

from .drawing import discards

SAMPLE_HANDS = 1500
SAMPLE_DRAWS = 16
WORST_LOW_TO_DECLARE = 11  # jack high


class Range(NamedTuple):
    """A sample of `size` hands that an opponent may end with, as the sorted strengths that contest each half."""

    size: int
    highs: list[tuple[int, ...]]
    lows: list[tuple[int, ...]]


class Opponent(NamedTuple):
    drew: int | None  # None before their draw
    threat: float = 1  # assumed to hold the best of this many hands


class WinChances(NamedTuple):
    best_high: float
    best_low: float
    no_other_high: float
    no_other_low: float

    @property
    def by_declaration(self) -> dict[Choice, float]:
        return {
            "high": self.best_high * (1 + self.no_other_low) / 2,
            "low": self.best_low * (1 + self.no_other_high) / 2,
            "both": self.best_high * self.best_low,
        }


def share(cards: Sequence[Card], variant: Variant, opponents: Sequence[Opponent]) -> float:
    """The expected share of the pot, for a hand that has drawn."""
    odds = chances(cards, variant, opponents)
    if variant.has_declare:
        return max(odds.by_declaration.values())
    if low(cards).meets(variant.low_qualifier):
        return (odds.best_high + odds.best_low) / 2
    return odds.by_declaration["high"]


def share_before_draw(cards: Sequence[Card], variant: Variant, opponents: Sequence[Opponent], rng: Random) -> float:
    thrown = discards(cards, variant)
    kept = [card for card in cards if card not in thrown]
    unseen = [card for card in DECK if card not in cards]
    draws = [rng.sample(unseen, len(thrown)) for _ in range(SAMPLE_DRAWS if thrown else 1)]
    return sum(share(kept + drawn, variant, opponents) for drawn in draws) / len(draws)


def chances(cards: Sequence[Card], variant: Variant, opponents: Sequence[Opponent]) -> WinChances:
    up, down = high(cards).strength, low(cards).strength
    best_high = best_low = no_high = no_low = 1.0
    for drew, threat in opponents:
        size, highs, lows = _ranges(variant)[drew]
        best_high *= (1 - (len(highs) - bisect_left(highs, up)) / size) ** threat
        best_low *= (1 - (len(lows) - bisect_left(lows, down)) / size) ** threat
        no_high *= 1 - len(highs) / size
        no_low *= 1 - len(lows) / size
    return WinChances(best_high, best_low, no_high, no_low)


@cache
def _ranges(variant: Variant) -> dict[int | None, Range]:
    """By the number of cards drawn, learned by dealing hands and drawing to them as a bot would."""
    rng = Random(0)
    hands: dict[int | None, list[list[Card]]] = {}
    for _ in range(SAMPLE_HANDS):
        cards = rng.sample(DECK, 9)
        thrown = discards(cards[:5], variant)
        final = [card for card in cards[: 5 + len(thrown)] if card not in thrown]
        hands.setdefault(len(thrown), []).append(final)
        hands.setdefault(None, []).append(final)
    return {drew: _range(finals, variant) for drew, finals in hands.items()}


def _range(hands: list[list[Card]], variant: Variant) -> Range:
    highs, lows = [], []
    for cards in hands:
        up, down = high(cards), low(cards)
        goes_low = down.meets(variant.low_qualifier or WORST_LOW_TO_DECLARE)
        if goes_low:
            lows.append(down.strength)
        if not variant.has_declare or not goes_low or up.category >= Category.STRAIGHT:
            highs.append(up.strength)
    return Range(len(hands), sorted(highs), sorted(lows))
