"""Every hash of the scheme. The browser's are in static/gameplay/js/fairness/scheme.js."""

from collections.abc import Mapping, Sequence
from hashlib import sha256

from gameplay import engine
from gameplay.engine.cards import T

DIGEST_BYTES = 24
SEED_BYTES = SALT_BYTES = 18
CARD, NODE = sha256(b"card"), sha256(b"node")  # to copy a hash is quicker than to start one


def tree(salts: Sequence[bytes], cards: Sequence[str], halves: Sequence[tuple[int, int]]) -> list[bytes]:
    """The hash of each leaf, and then that of each node. `halves` gives the places of a node's two in this list."""
    hashes = []
    for salt, card in zip(salts, cards, strict=True):
        leaf = CARD.copy()
        leaf.update(salt + card.encode())
        hashes.append(leaf.digest()[:DIGEST_BYTES])
    for left, right in halves:
        node = NODE.copy()
        node.update(hashes[left] + hashes[right])
        hashes.append(node.digest()[:DIGEST_BYTES])
    return hashes


def pledge(commitment: bytes, seat: int, seed: bytes) -> bytes:
    return sha256(b"pledge" + commitment + bytes([seat]) + seed).digest()[:DIGEST_BYTES]


def seal(commitment: bytes, pledges: Mapping[int, bytes]) -> bytes:
    return sha256(b"seal" + commitment + by_seat(pledges)).digest()[:DIGEST_BYTES]


def by_seat(values: Mapping[int, bytes]) -> bytes:
    return b"".join([bytes([seat]) + values[seat] for seat in sorted(values)])


def shuffled_by(material: bytes, items: Sequence[T]) -> list[T]:
    """Takes 512 bits modulo n!, which for 53 items is within 2⁻²⁸⁰ of uniform."""
    number = int.from_bytes(sha256(material + b"\0").digest() + sha256(material + b"\1").digest())
    return engine.shuffled(items, lambda limit: number % limit)
