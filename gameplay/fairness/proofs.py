"""What one player is given to check their own cards with."""

from functools import lru_cache
from typing import Any

from gameplay.engine import Hand

from .deck import HALVES, LEAVES, SPANS, Deck, Tree, tree_of

SPAN_BITS = [(1 << end) - (1 << start) for start, end in SPANS]  # one for each of its positions


def positions_of(deck: Deck, hand: Hand, seat: int) -> tuple[int, ...]:
    """The positions dealt to a seat, and those that it drew from the first stub.

    A card from a reshuffled muck has none here: its position would tell who had thrown it away.
    """
    positions = _positions(deck, tuple(hand.players))
    first = 5 * list(hand.players).index(seat)
    own, top = positions[first : first + 5], 5 * len(hand.players)
    for number, player in hand.players.items():
        drew = len(player.discards or ())
        if number == seat:
            own += positions[top : top + drew]
        top += drew
    return tuple(own)


@lru_cache(maxsize=2048)
def proof(deck: Deck, positions: tuple[int, ...]) -> dict[str, Any]:
    tree = tree_of(deck.key)
    return {
        "commitment": deck.commitment,
        "seeds": deck.revealed,
        "withheld": deck.withheld,
        "cards": "".join([tree.cards[position] for position in positions]),
        "salts": b"".join([tree.salts[position] for position in positions]),
        "hashes": b"".join(_closed(tree, sum([1 << position for position in positions]))),
    }


_positions = lru_cache(maxsize=128)(Deck.positions)


def _closed(tree: Tree, opened: int) -> list[bytes]:
    """The hashes of the widest spans that hold no opened position, from the left. `opened` has a bit for each."""
    hashes, waiting = [], [len(SPANS) - 1]
    while waiting:
        span = waiting.pop()
        if not opened & SPAN_BITS[span]:
            hashes.append(tree.hashes[span])
        elif span >= LEAVES:
            left, right = HALVES[span - LEAVES]
            waiting += right, left
    return hashes
