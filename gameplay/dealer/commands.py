"""The commands of docs/protocol.md that the dealer answers."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from gameplay import engine
from gameplay.fairness import DIGEST_BYTES, SEED_BYTES

Id = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,40}\Z")]
Count = Annotated[int, Meta(ge=0, le=2**53)]


class Command(Struct, tag_field="type"):
    cost: ClassVar[int] = 5  # against the socket's rate limit
    id: Id


class Seeds(Struct):
    """A pledge for this hand's deck, and the seed that was pledged for the hand before."""

    hand: Count
    pledge: Annotated[bytes, Meta(min_length=DIGEST_BYTES, max_length=DIGEST_BYTES)] | None = None
    seed: Annotated[bytes, Meta(min_length=SEED_BYTES, max_length=SEED_BYTES)] | None = None


class Answer(Command, kw_only=True):
    """A move, and the decision that it answers."""

    cost = 1
    hand: Count
    turn: Count
    seeds: Seeds | None = None

    def move(self) -> engine.Move:
        raise NotImplementedError


class Fold(Answer, tag="fold"):
    def move(self) -> engine.Move:
        return engine.Fold()


class Call(Answer, tag="call"):
    def move(self) -> engine.Move:
        return engine.Call()


class Raise(Answer, tag="raise"):
    to: Count

    def move(self) -> engine.Move:
        return engine.Raise(self.to)


class Draw(Answer, tag="draw"):
    cards: tuple[str, ...]

    def move(self) -> engine.Move:
        return engine.Draw(self.cards)


class Declare(Answer, tag="declare"):
    choice: engine.Choice

    def move(self) -> engine.Move:
        return engine.Declare(self.choice)


class SendSeeds(Command, tag="seeds"):
    seeds: Seeds
