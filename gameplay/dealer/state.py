"""Everything the dealer knows of a table. It is stored as arrays of these fields: add new ones last, with defaults."""

from typing import Any

import msgspec
from msgspec import Struct

from casino.core import encryption
from gameplay.engine import Hand
from gameplay.fairness import DeckQueue

PURPOSE = b"table state"


class Setup(Struct, frozen=True, array_like=True, gc=False):
    """The table's settings, which everyone may see."""

    name: str
    game: str
    seats: int
    ante: int
    min_bet: int
    min_buy_in: int
    max_buy_in: int
    rake_basis_points: int
    rake_cap: int
    turn_seconds: int
    time_bank_seconds: int
    pause_seconds: int
    status: str
    kind: str = "cash"
    paused: bool = False  # by the floor, or by a drain


class Instructions(Struct, frozen=True, array_like=True, gc=False):
    """What a tournament's director has told the table."""

    stop_after: int | None = None
    stopped: bool = False
    notice: dict[str, Any] = {}
    news: dict[int, dict[str, Any]] = {}  # by player


class Seat(Struct, frozen=True, array_like=True, gc=False):
    """A copy of a sitting, and what the dealer adds to it."""

    sitting_id: int
    player_id: int
    account_id: int  # 0 where the chips are off the books
    name: str
    bot: bool
    stack: int  # as in the books: a hand changes it only when it ends
    status: str
    sat_out_at: float | None
    time_bank: float
    timeouts: int = 0  # in a row
    adding: int = 0  # the part of `stack` topped up since the deal


class WaitlistSpot(Struct, frozen=True, array_like=True, gc=False):
    """A player who is waiting, and any seat that is held for them."""

    name: str
    seat: int | None
    held_until: float | None


class TableState(Struct, array_like=True, gc=False):
    """Never changed once the dealer has finished with it."""

    table_id: int
    version: int  # the row's version when this was current
    setup: Setup
    rake_account_id: int
    seats: dict[int, Seat] = {}
    hand: Hand | None = None  # stays on show until the next deal, and its players keep their seats that long
    hand_number: int = 0
    button: int = 0
    turn_began: float = 0
    next_deal: float | None = None
    lost_seconds: float = 0  # how much of the room's lost time this table has accounted for
    instructions: Instructions | None = None  # at a tournament table
    waitlist: tuple[WaitlistSpot, ...] = ()  # first in line first
    decks: DeckQueue = msgspec.field(default_factory=DeckQueue)

    @property
    def live_hand(self) -> Hand | None:
        return None if self.hand is None or self.hand.over else self.hand

    @property
    def turn_ends(self) -> float:
        return self.turn_began + self.setup.turn_seconds

    def in_overtime(self, now: float) -> bool:
        return self.live_hand is not None and now > self.turn_ends

    def seat_of(self, player_id: int) -> int | None:
        for number, seat in self.seats.items():
            if seat.player_id == player_id:
                return number
        return None


_pack = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder(TableState).decode


def encode(state: TableState) -> bytes:
    """Encrypted, for the table's row and for other processes.

    "low" is a letter shorter than "high" and "both", so each is padded, or the length would give it away.
    """
    lows = sum([player.declaration == "low" for player in state.hand.players.values()]) if state.hand else 0
    return encryption.encrypt(bytes(lows) + _pack(state), PURPOSE)


def decode(data: bytes | memoryview) -> TableState:
    """Raises `DecodeError` for a damaged state, and `MissingKey` for one that another key would read."""
    try:
        return _unpack(encryption.decrypt(bytes(data), PURPOSE).lstrip(b"\0"))
    except encryption.Damaged as error:
        raise msgspec.DecodeError(str(error)) from None
