from .deals import Deal
from .entries import Entry, Payout, Purchase
from .structures import Structure
from .tournaments import MAX_ENTRIES, Tournament, TournamentTable

__all__ = ["MAX_ENTRIES", "Deal", "Entry", "Payout", "Purchase", "Structure", "Tournament", "TournamentTable"]
