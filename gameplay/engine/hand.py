"""A hand's state. Hands in progress are stored as arrays of these fields: add new ones last, with defaults."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

from casino.core.errors import Refused

from .cards import Cards
from .stakes import Stakes

Choice = Literal["high", "low", "both"]
Kind = Literal["fold", "check", "call", "bet", "raise", "draw", "declare"]


class IllegalMove(Refused):
    """Says why a move is refused, in words for the player who made it."""

    code = "illegal"


class Street(StrEnum):
    FIRST_BET = "first_bet"
    DRAW = "draw"
    SECOND_BET = "second_bet"
    DECLARE = "declare"
    OVER = "over"


class PlayerState(Struct, frozen=True, array_like=True, gc=False):
    cards: Cards  # replacements come last
    stack: int
    total: int  # put in over the whole hand, ante included
    bet: int = 0  # put in this round
    faced: int | None = None  # the round's bet as this player last left it; None until they act
    folded: bool = False
    discards: Cards | None = None  # None until they draw
    declaration: Choice | None = None

    @property
    def starting_stack(self) -> int:
        return self.stack + self.total


class Action(Struct, frozen=True, array_like=True, gc=False):
    """What the whole table learns of a move."""

    seat: int
    kind: Kind
    amount: int = 0  # chips added by a call, the round's total after a bet or raise, or cards drawn


class Hand(Struct, array_like=True, gc=False):
    """Never changed once the engine has returned it."""

    stakes: Stakes
    players: dict[int, PlayerState]  # by seat, in order of play: the button is last
    stub: Cards
    muck: Cards = ()
    street: Street = Street.FIRST_BET
    to_act: tuple[int, ...] = ()
    turn: int = 0  # counts decisions; the declarations are all one
    bet: int = 0  # to match in this round
    full_raise: int = 0  # the last full bet or raise of this round, or its fixed bet
    returned: tuple[int, int] | None = None  # the seat and size of an uncalled bet
    log: tuple[Action, ...] = ()
    full_wagers: tuple[int, ...] = ()  # at fixed limit, the totals of this round's

    @property
    def live(self) -> list[int]:
        return [seat for seat, player in self.players.items() if not player.folded]

    @property
    def button(self) -> int:
        return next(reversed(self.players))

    @property
    def pot(self) -> int:
        return sum([player.total for player in self.players.values()])

    @property
    def capped(self) -> bool:
        """Whether this round has had all the raises that its limit allows."""
        return 0 < len(self.full_wagers) == self.stakes.betting.fixed_wagers

    @property
    def over(self) -> bool:
        return self.street is Street.OVER

    @property
    def shown(self) -> list[int]:
        """The seats whose cards are face up."""
        return live if self.over and len(live := self.live) > 1 else []
