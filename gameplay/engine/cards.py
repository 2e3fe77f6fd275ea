"""The 53 cards and the shuffle."""

import secrets
from collections.abc import Callable, Sequence
from math import factorial
from typing import TypeVar

T = TypeVar("T")
Card = str  # rank and suit, as in "As"
Cards = tuple[Card, ...]
Shuffle = Callable[[Sequence[Card]], Sequence[Card]]

RANKS = "23456789TJQKA"
SUITS = "cdhs"
JOKER = "Jk"
HIDDEN = "??"  # in a hand record, a card that its reader may not see
DECK: Cards = (*(rank + suit for rank in RANKS for suit in SUITS), JOKER)


def shuffled(cards: Sequence[T], randbelow: Callable[[int], int] = secrets.randbelow) -> list[T]:
    """Draws one number below n! from the operating system and reads it as a permutation, so all are equally likely."""
    number = randbelow(factorial(len(cards)))
    rest, order = list(cards), []
    for count in range(len(rest), 0, -1):
        order.append(rest.pop(number % count))
        number //= count
    return order
