"""Reading one action."""

import re
from functools import lru_cache
from typing import NamedTuple, cast

from gameplay.engine import DECK, HIDDEN, Call, Cards, Choice, Declare, Draw, Fold, IllegalMove, Move, Raise

CARDS = frozenset({*DECK, HIDDEN})
CARD = re.compile("..?")
PLAYER = re.compile(r"p([0-9]{1,2})")
AMOUNT = re.compile(r"([0-9]{1,19})(\.0*)?")


class DealCards(NamedTuple):
    cards: Cards


class ShowCards(NamedTuple):
    cards: Cards


@lru_cache(maxsize=512)  # most actions recur in every hand
def parse(action: str) -> tuple[int, DealCards | ShowCards | Move] | None:
    """The player's number and what happens to them, or None for a comment."""
    match action.partition("#")[0].split():
        case []:
            return None
        case ["d", "dh", player, *cards]:
            return _number(player), DealCards(_cards(cards))
        case [player, "f"]:
            return _number(player), Fold()
        case [player, "cc"]:
            return _number(player), Call()
        case [player, "cbr", amount]:
            if not (whole := AMOUNT.fullmatch(amount)):
                raise IllegalMove("A bet is a whole number of chips, in up to 19 digits and nothing else.")
            return _number(player), Raise(int(whole[1]))
        case [player, "sd", *cards]:
            return _number(player), Draw(_cards(cards))
        case [player, "dc", choice]:
            return _number(player), Declare(cast(Choice, choice))  # the engine refuses any other word
        case [_, "sm"]:
            raise IllegalMove("A hand cannot be mucked: every live hand is shown.")
        case [player, "sm", *cards]:
            return _number(player), ShowCards(() if cards == ["-"] else _cards(cards))
    raise IllegalMove("This is no action of these games: they use d dh, f, cc, cbr, sd, dc and sm.")


@lru_cache(maxsize=16)
def _number(player: str) -> int:
    if not (found := PLAYER.fullmatch(player)):
        raise IllegalMove(f"{player[:20]!r} is not a player: they are p1, p2 and so on.")
    return int(found[1])


def _cards(words: list[str]) -> Cards:
    cards = tuple(CARD.findall("".join(words)))
    for card in cards:
        if card not in CARDS:
            raise IllegalMove(f"{card!r} is not a card: write them like As, Td, 2c, Jk or ??.")
    return cards
