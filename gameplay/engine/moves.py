"""What a player can do, and what the engine offers them."""

from msgspec import Struct

from .cards import Cards
from .hand import Choice


class Fold(Struct, frozen=True):
    pass


class Call(Struct, frozen=True):
    """Checks when there is nothing to call."""


class Raise(Struct, frozen=True):
    """Bets or raises to this total for the round."""

    to: int


class Draw(Struct, frozen=True):
    discards: Cards = ()


class Declare(Struct, frozen=True):
    choice: Choice


Move = Fold | Call | Raise | Draw | Declare


class BetOptions(Struct, frozen=True, omit_defaults=True):
    """Folding is always open. `min_raise` and `max_raise` are 0 where raising is not."""

    call: int
    min_raise: int = 0
    max_raise: int = 0
    completes: bool = False  # at fixed limit, a short all-in stands, which a raise makes up to a full wager


class DrawOptions(Struct, frozen=True):
    """Up to `max_discards` cards may go, or all but one of the `keepers`."""

    max_discards: int
    keepers: Cards


class DeclareOptions(Struct, frozen=True):
    declare: tuple[Choice, ...]


Options = BetOptions | DrawOptions | DeclareOptions
