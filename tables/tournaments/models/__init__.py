from .chops import Chop
from .entries import Payout, Purchase, TournamentAnswer, TournamentEntry
from .structures import Structure
from .tournaments import MAX_ENTRIES, Tournament, TournamentTable

__all__ = [
    "MAX_ENTRIES",
    "Chop",
    "Payout",
    "Purchase",
    "Structure",
    "Tournament",
    "TournamentAnswer",
    "TournamentEntry",
    "TournamentTable",
]
