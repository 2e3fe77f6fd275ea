"""What five cards are worth for high and for low. Either way, the greater `strength` wins."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from operator import neg

from msgspec import Struct

from .cards import JOKER, RANKS, Card

LOW_ACE, ACE = 1, 14
WORDS = (
    "",
    "ace",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
    "ace",
)
FIGURES = [str(rank) if 2 <= rank <= 10 else word[:1].upper() for rank, word in enumerate(WORDS)]
JOKER_AS = [word and f"{'an' if word in ('ace', 'eight') else 'a'} {word}" for word in WORDS]


class Category(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    FIVE_ACES = 9


Strength = tuple[int, ...]

CATEGORY_OF_SHAPE: dict[tuple[int, ...], Category] = {
    (1, 1, 1, 1, 1): Category.HIGH_CARD,
    (2, 1, 1, 1): Category.PAIR,
    (2, 2, 1): Category.TWO_PAIR,
    (3, 1, 1): Category.THREE_OF_A_KIND,
    (3, 2): Category.FULL_HOUSE,
    (4, 1): Category.FOUR_OF_A_KIND,
    (5,): Category.FIVE_ACES,
}
STRAIGHTS = [{rank if rank > LOW_ACE else ACE for rank in range(top - 4, top + 1)} for top in range(ACE, 4, -1)]
HIGH_RANK = {letter: rank for rank, letter in enumerate(RANKS, 2)}
LOW_RANK = HIGH_RANK | {"A": LOW_ACE}
NAMES = {
    Category.HIGH_CARD: "{top} high",
    Category.PAIR: "pair of {tops}",
    Category.TWO_PAIR: "two pair, {tops} and {seconds}",
    Category.THREE_OF_A_KIND: "three {tops}",
    Category.STRAIGHT: "straight, {top} high",
    Category.FLUSH: "flush, {top} high",
    Category.FULL_HOUSE: "full house, {tops} over {seconds}",
    Category.FOUR_OF_A_KIND: "four {tops}",
    Category.STRAIGHT_FLUSH: "straight flush, {top} high",
    Category.FIVE_ACES: "five aces",
}


class High(Struct, frozen=True, gc=False):
    strength: Strength
    category: Category
    name: str  # "straight, seven high"
    joker: str  # what it stands for: "a seven", or "" without one
    ranks: str  # all five, in the order they are compared: "K-K-J-8-2"


class Low(Struct, frozen=True, gc=False):
    strength: Strength
    top: int | None  # the highest of five different ranks, or None with a pair
    name: str  # "6-5-4-3-A"
    joker: str
    ranks: str

    def meets(self, qualifier: int | None) -> bool:
        """With no qualifier, any low does."""
        return qualifier is None or (self.top is not None and self.top <= qualifier)

    @property
    def eight_or_better(self) -> bool:
        return self.meets(8)


def high(cards: Sequence[Card]) -> High:
    return both_ways(cards)[0]


def low(cards: Sequence[Card]) -> Low:
    return both_ways(cards)[1]


def both_ways(cards: Sequence[Card]) -> tuple[High, Low]:
    naturals = "".join(sorted(cards)).replace(JOKER, "")
    letters = naturals[::2]
    return _both_ways(letters, naturals.count(naturals[1]) == len(letters))


@cache
def _both_ways(letters: str, suited: bool) -> tuple[High, Low]:
    return _high([HIGH_RANK[letter] for letter in letters], suited), _low([LOW_RANK[letter] for letter in letters])


def _high(ranks: list[int], suited: bool) -> High:
    joker = _high_joker(set(ranks), suited) if len(ranks) < 5 else 0
    category, order, figures = _group(*ranks, joker) if joker else _group(*ranks)
    if order == (ACE, 5, 4, 3, 2):
        _, order, figures = _group(5, 4, 3, 2, LOW_ACE)
    if len(order) == 5 and order[0] - order[4] == 4:
        category = Category.STRAIGHT_FLUSH if suited else Category.STRAIGHT
    elif len(order) == 5 and suited:
        category = Category.FLUSH
    return High((category, *order), category, _name(category, *order[:2]), JOKER_AS[joker], figures)


def _high_joker(ranks: set[int], suited: bool) -> int:
    """The best rank that completes a straight or a flush, or else an ace."""
    if len(ranks) < 4:
        return ACE  # a pair is part of neither
    for straight in STRAIGHTS:
        if ranks < straight:
            return max(straight - ranks)
    return max(set(HIGH_RANK.values()) - ranks) if suited else ACE


def _low(ranks: list[int]) -> Low:
    joker = min(set(range(LOW_ACE, ACE)) - set(ranks)) if len(ranks) < 5 else 0
    category, order, figures = _group(*ranks, joker) if joker else _group(*ranks)
    top, name = (order[0], figures) if len(order) == 5 else (None, _name(category, *order[:2]))
    return Low((-category, *map(neg, order)), top, name, JOKER_AS[joker], figures)


@cache
def _group(*ranks: int) -> tuple[Category, tuple[int, ...], str]:
    """Ranks a hand by its pairs and sets alone. Its distinct ranks, and all five figures, are in order of weight."""
    five = sorted(ranks, reverse=True)
    five.sort(key=ranks.count, reverse=True)
    order = tuple(dict.fromkeys(five))
    return CATEGORY_OF_SHAPE[tuple(map(ranks.count, order))], order, "-".join([FIGURES[rank] for rank in five])


@cache
def _name(category: Category, top: int, second: int = 0) -> str:
    return NAMES[category].format(top=WORDS[top], tops=_several(top), seconds=_several(second))


def _several(rank: int) -> str:
    return "sixes" if rank == 6 else f"{WORDS[rank]}s"
