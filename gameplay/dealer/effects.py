"""What the dealer asks of the rest of the room. Each is carried out, in order, in the commit of the new state."""

from msgspec import Struct

from gameplay.engine import Result


class HandFinished(Struct, frozen=True):
    """The state's hand is to be paid and recorded."""

    result: Result
    at: float


class ChipsGiven(Struct, frozen=True):
    """To a seat at a practice table."""

    sitting_id: int
    amount: int


class SatOut(Struct, frozen=True):
    sitting_id: int
    at: float


class TermsCarriedOver(Struct, frozen=True):
    """The table's new terms are now this player's too, with no need to accept them."""

    sitting_id: int


class StoodUp(Struct, frozen=True):
    """All the players who left in this commit, in one effect so that their wallets can be locked in order."""

    sitting_ids: list[int]


class Stopped(Struct, frozen=True):
    """A tournament table waits for its director."""


class Closed(Struct, frozen=True):
    """The last player has left a table that was closing."""


Effect = HandFinished | ChipsGiven | SatOut | TermsCarriedOver | StoodUp | Stopped | Closed
