"""One hand's committed deck. It is stored as arrays of these fields: add new ones last, with defaults."""

import secrets
import struct
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from hashlib import shake_256

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from gameplay.engine import DECK, Card, Cards

from . import hashing
from .hashing import SALT_BYTES

SIZE = len(DECK)
LEAVES = SIZE + 1  # the last holds no card, and its salt decides the reshuffles
NO_CARD = "--"
SALTS = struct.Struct(f"{SALT_BYTES}s" * LEAVES)

Span = tuple[int, int]


def new_key() -> bytes:
    return secrets.token_bytes(32)


@lru_cache(maxsize=1)  # an audit wants them for the tree, and again for the deal
def cards_of(key: bytes) -> Cards:
    return tuple(hashing.shuffled_by(b"deck" + key, DECK))


class Tree:
    """All that follows from a key: the card and salt at each position, and the hash of each of `SPANS`."""

    def __init__(self, key: bytes) -> None:
        self.cards = cards_of(key)
        self.salts: tuple[bytes, ...] = SALTS.unpack(shake_256(b"salt" + key).digest(SALTS.size))
        self.hashes = hashing.tree(self.salts, (*self.cards, NO_CARD), HALVES)
        self.root = self.hashes[-1]


def _halves(start: int, end: int) -> Iterator[tuple[Span, tuple[Span, Span]]]:
    """Each span comes after its halves."""
    if end - start > 1:
        middle = (start + end) // 2
        yield from _halves(start, middle)
        yield from _halves(middle, end)
        yield (start, end), ((start, middle), (middle, end))


_NODES = dict(_halves(0, LEAVES))
SPANS = [*((position, position + 1) for position in range(LEAVES)), *_NODES]
HALVES = [(SPANS.index(left), SPANS.index(right)) for left, right in _NODES.values()]
tree_of = lru_cache(maxsize=128)(Tree)


class Seed(Struct, frozen=True, array_like=True, gc=False):
    """A pledge until it is revealed, and then only its value."""

    seat: int
    player_id: int
    pledge: bytes = b""
    value: bytes = b""


class Deck(Struct, frozen=True, array_like=True, gc=False):
    key: bytes  # the secret: it gives every card
    commitment: bytes
    seeds: tuple[Seed, ...] = ()
    seal: bytes = b""

    @classmethod
    def of(cls, key: bytes) -> "Deck":
        return cls(key, tree_of(key).root)

    @property
    def revealed(self) -> dict[int, bytes]:
        return {seed.seat: seed.value for seed in self.seeds if seed.value}

    @property
    def withheld(self) -> dict[int, bytes]:
        return {seed.seat: seed.pledge for seed in self.seeds if not seed.value}

    def with_pledge(self, seat: int, player_id: int, pledge: bytes) -> "Deck":
        """A player's first pledge stands. It replaces only that of someone who has left the seat."""
        if self.seal or any((seed.seat, seed.player_id) == (seat, player_id) for seed in self.seeds):
            return self
        return self._with(Seed(seat, player_id, pledge))

    def sealed(self) -> "Deck":
        kept = {seat: hashing.pledge(self.commitment, seat, value) for seat, value in self.revealed.items()}
        return replace(self, seal=hashing.seal(self.commitment, self.withheld | kept))

    def with_seed(self, seat: int, player_id: int, value: bytes) -> "Deck":
        """Accepts only the seed that was pledged, and only once the deck is sealed."""
        if not self.seal or self.withheld.get(seat) != hashing.pledge(self.commitment, seat, value):
            return self
        return self._with(Seed(seat, player_id, value=value))

    def order(self) -> list[int]:
        return hashing.shuffled_by(b"order" + self._seed_material(), range(SIZE))

    def positions(self, seats: Collection[int]) -> list[int]:
        """As the engine deals them: five for each of these seats in turn, then the stub.

        Each seat has its own five places in the order, so neither the button nor who is dealt in can change them.
        """
        order, dealt = self.order(), []
        for seat in seats:
            dealt += order[5 * seat - 5 : 5 * seat]
        for seat in sorted(seats, reverse=True):
            del order[5 * seat - 5 : 5 * seat]
        return dealt + order

    def cards(self, seats: Collection[int]) -> list[Card]:
        cards = cards_of(self.key)
        return [cards[position] for position in self.positions(seats)]

    def reshuffle(self, muck: Sequence[Card]) -> list[Card]:
        """The muck is sorted first, so its new order owes nothing to who discarded what."""
        cards = sorted(muck)
        secret = tree_of(self.key).salts[SIZE]
        return hashing.shuffled_by(b"muck" + secret + self._seed_material() + "".join(cards).encode(), cards)

    def _seed_material(self) -> bytes:
        return self.seal + hashing.by_seat(self.revealed)

    def _with(self, seed: Seed) -> "Deck":
        return replace(self, seeds=(*[other for other in self.seeds if other.seat != seed.seat], seed))


encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(Deck).decode
