"""Exactly how a draw can end. Draws are counted by ranks and suits, since there can be 194,580 of them."""

from collections import Counter, defaultdict
from itertools import combinations
from math import comb, prod
from typing import NamedTuple

from gameplay.engine import DECK, JOKER, Card, Cards, Category
from gameplay.engine.cards import RANKS, SUITS
from gameplay.engine.drawing import kept_after
from gameplay.engine.ranking import CATEGORY_OF_SHAPE

LOW_RANKS = frozenset("A2345678")
STRAIGHTS = [f"A{RANKS}"[start : start + 5] for start in range(10)]
# The ranks that make a straight, without the joker and with it.
RUNS = {joker: {frozenset(run) for five in STRAIGHTS for run in combinations(five, 5 - joker)} for joker in (0, 1)}


class Chances(NamedTuple):
    """Of all `draws`, equally likely, how many end as eight or better and how many as each high hand."""

    draws: int
    low: int
    highs: dict[Category, int]


def chances(cards: Cards, discards: Cards) -> Chances:
    """Raises IllegalMove for a draw that the rules do not allow."""
    kept, count = kept_after(cards, discards), len(discards)
    naturals = [card for card in kept if card != JOKER]
    unseen = {card for card in DECK if card not in cards and card != JOKER}
    cases = [Case(naturals, unseen, count, joker=JOKER in kept)]
    if count and JOKER not in cards:
        cases.append(Case(naturals, unseen, count - 1, joker=True))
    highs = [case.highs() for case in cases]
    return Chances(
        draws=comb(len(DECK) - len(cards), count),
        low=sum(case.lows() for case in cases),
        highs={category: sum(each[category] for each in highs) for category in Category},
    )


class Case:
    """The draws that add `count` natural cards to those kept, and that all end with the joker or all without it."""

    def __init__(self, kept: list[Card], unseen: set[Card], count: int, joker: bool) -> None:
        self.unseen, self.count, self.joker = unseen, count, joker
        self.held = Counter(card[0] for card in kept)
        self.left = Counter(card[0] for card in unseen)
        self.unpaired = len(self.held) == len(kept)
        self.flush_suits = [suit for suit in SUITS if all(card[1] == suit for card in kept)]

    def lows(self) -> int:
        if not self.unpaired or not LOW_RANKS.issuperset(self.held):
            return 0
        wanted = [self.left[rank] for rank in LOW_RANKS.difference(self.held)]
        return sum(map(prod, combinations(wanted, self.count)))

    def highs(self) -> Counter[Category]:
        """Counts every hand by its pairs and sets, and then promotes the flushes and the straights."""
        counts = self._by_shape()

        def promote(ways: int, before: Category, after: Category) -> None:
            counts[before] -= ways
            counts[after] += ways

        with_ace = Category.PAIR if self.joker else Category.HIGH_CARD
        for suit in self.flush_suits:
            below_ace = sum(rank + suit in self.unseen for rank in RANKS[:-1])
            flushes = comb(below_ace + (f"A{suit}" in self.unseen), self.count)
            aceless = 0 if self.held["A"] else comb(below_ace, self.count)
            promote(aceless, Category.HIGH_CARD, Category.FLUSH)
            promote(flushes - aceless, with_ace, Category.FLUSH)
        for run in RUNS[self.joker]:
            if self.unpaired and run.issuperset(self.held):
                wanted = run.difference(self.held)
                suited = sum(all(rank + suit in self.unseen for rank in wanted) for suit in self.flush_suits)
                mixed = prod(self.left[rank] for rank in wanted) - suited
                promote(suited, Category.FLUSH, Category.STRAIGHT_FLUSH)
                promote(mixed, with_ace if "A" in run else Category.HIGH_CARD, Category.STRAIGHT)
        return counts

    def _by_shape(self) -> Counter[Category]:
        """Takes one rank at a time, with the joker as an ace."""
        ways: dict[tuple[int, tuple[int, ...]], int] = {(self.count, ()): 1}  # by cards to come, and groups so far
        for rank in RANKS:
            held, left = self.held[rank] + (self.joker and rank == "A"), self.left[rank]
            before, ways = ways, defaultdict(int)
            for (to_come, shape), number in before.items():
                for drawn in range(min(left, to_come) + 1):
                    grown = tuple(sorted((*shape, held + drawn), reverse=True)) if held + drawn else shape
                    ways[to_come - drawn, grown] += number * comb(left, drawn)
        return Counter({CATEGORY_OF_SHAPE[shape]: number for (to_come, shape), number in ways.items() if not to_come})
