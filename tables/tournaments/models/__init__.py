from .chops import Chop
from .entries import Knockout, Payout, Purchase, TournamentAnswer, TournamentEntry
from .seasons import Season, SeasonPayment
from .structures import Structure
from .tournaments import MAX_ENTRIES, Tournament, TournamentTable

__all__ = [
    "MAX_ENTRIES",
    "Chop",
    "Knockout",
    "Payout",
    "Purchase",
    "Season",
    "SeasonPayment",
    "Structure",
    "Tournament",
    "TournamentAnswer",
    "TournamentEntry",
    "TournamentTable",
]
