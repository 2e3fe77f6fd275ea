"""What one player is given to check their own cards with."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from gameplay.engine import Hand

from .deck import HALVES, WHOLE, Deck, Span, Tree, tree_of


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
        "hashes": b"".join(_closed(tree, WHOLE, sum([1 << position for position in positions]))),
    }


_positions = lru_cache(maxsize=128)(Deck.positions)


def _closed(tree: Tree, span: Span, opened: int) -> Iterator[bytes]:
    """The hashes of the widest spans that hold no opened position, from the left. `opened` has a bit for each."""
    start, end = span
    if not opened % (1 << end) >> start:
        yield tree.hashes[span]
    else:
        for half in HALVES.get(span, ()):
            yield from _closed(tree, half, opened)
