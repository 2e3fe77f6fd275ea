"""The verifiable deal of docs/fair-deal.md. Like the engine it is pure: its keys are passed in."""

from .deck import Deck, Seed, decode, encode, new_key
from .deck_queue import DeckQueue, NewKey
from .hashing import DIGEST_BYTES, SEED_BYTES, pledge
from .proofs import positions_of, proof

__all__ = [
    "DIGEST_BYTES",
    "SEED_BYTES",
    "Deck",
    "DeckQueue",
    "NewKey",
    "Seed",
    "decode",
    "encode",
    "new_key",
    "pledge",
    "positions_of",
    "proof",
]
