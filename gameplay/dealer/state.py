"""Everything the dealer knows of a table. It is stored as arrays of these fields: add new ones last, with defaults."""

from typing import Any, TypedDict

import msgspec
from msgspec import Struct

from gameplay.engine import NO_LIMIT, Hand, Result, Schedule, Stakes, knockouts
from gameplay.fairness import DeckQueue

# As `tables` stores them.
PLAYING, SITTING_OUT, LEAVING = "playing", "sitting_out", "leaving"  # a seat's status
OPEN, CLOSING, CLOSED, FROZEN = "open", "closing", "closed", "frozen"  # a table's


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
    limit: str = NO_LIMIT.code
    big_bet: int = 0
    drops: Schedule = ()
    drop_before_draw: int = 0
    private: bool = False


class News(TypedDict, total=False):
    """What a tournament tells one player alone, as it is sent under `you`."""

    rebuy_by: int
    place: int
    moved_to: int
    moved_to_number: int


class Instructions(Struct, frozen=True, array_like=True, gc=False):
    """What a tournament's director has told the table."""

    stop_after: int | None = None  # this hand
    stopped: bool = False
    notice: dict[str, Any] = {}  # the view's `tournament`, which the dealer only passes on
    news: dict[int, News] = {}  # by player


class MissedTurn(Struct, frozen=True, array_like=True, gc=False):
    """A decision at which a player ran out of time, and the kind of action that the dealer took for them."""

    hand: int
    turn: int
    kind: str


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
    agreed: Stakes | None = None  # the terms that they played on, if the table's have changed since
    removed: bool = False  # by the floor
    missed: tuple[MissedTurn, ...] = ()  # the last few, since they last acted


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

    def knocked_out(self, result: Result) -> dict[int, list[int]]:
        """Who took the last chips of each seat that has none. Chips bought since the deal keep a player in."""
        return {number: by for number, by in knockouts(result).items() if not self.seats[number].stack}

    def seat_of(self, player_id: int) -> int | None:
        for number, seat in self.seats.items():
            if seat.player_id == player_id:
                return number
        return None
