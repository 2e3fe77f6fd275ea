"""The rules of every variant. A hand and a move go in; a new hand or a reason comes out."""

from . import wording
from .cards import DECK, HIDDEN, JOKER, Card, Cards, Shuffle, shuffled
from .drawing import KEEPERS, MAX_DISCARDS
from .hand import Action, Choice, Hand, IllegalMove, PlayerState, Street
from .knockouts import knockouts
from .limits import FIXED_LIMIT, LIMITS, NO_LIMIT, Limit
from .moves import BetOptions, Call, Declare, DeclareOptions, Draw, DrawOptions, Fold, Move, Options, Raise
from .play import MAX_PLAYERS, act, deal, options, out_of_time
from .pots import cut_pots, even_shares
from .ranking import Category, High, Low, high, low
from .showdown import Award, Pot, Result, settle
from .stakes import Schedule, Stakes
from .variants import VARIANTS, Variant

__all__ = [
    "DECK",
    "FIXED_LIMIT",
    "HIDDEN",
    "JOKER",
    "KEEPERS",
    "LIMITS",
    "MAX_DISCARDS",
    "MAX_PLAYERS",
    "NO_LIMIT",
    "VARIANTS",
    "Action",
    "Award",
    "BetOptions",
    "Call",
    "Card",
    "Cards",
    "Category",
    "Choice",
    "Declare",
    "DeclareOptions",
    "Draw",
    "DrawOptions",
    "Fold",
    "Hand",
    "High",
    "IllegalMove",
    "Limit",
    "Low",
    "Move",
    "Options",
    "PlayerState",
    "Pot",
    "Raise",
    "Result",
    "Schedule",
    "Shuffle",
    "Stakes",
    "Street",
    "Variant",
    "act",
    "cut_pots",
    "deal",
    "even_shares",
    "high",
    "knockouts",
    "low",
    "options",
    "out_of_time",
    "settle",
    "shuffled",
    "wording",
]
