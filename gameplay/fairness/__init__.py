"""The verifiable deal of docs/fair-deal.md. Like the engine it is pure: its keys are passed in."""

from .deck import Deck, Seed, decode, encode, new_key
from .hashing import DIGEST_BYTES, SEED_BYTES, pledge
from .opening import positions_of, proof
from .shoe import NewKey, Shoe

__all__ = [
    "DIGEST_BYTES",
    "SEED_BYTES",
    "Deck",
    "NewKey",
    "Seed",
    "Shoe",
    "decode",
    "encode",
    "new_key",
    "pledge",
    "positions_of",
    "proof",
]
