"""What pages poll for, and how often. A large field polls less often, so that its pages do not slow its hands."""

from tables.tournaments.models import Tournament

ASKS_A_SECOND = 20  # from a whole field
SOONEST, LATEST = 3, 60


def seconds_between_asks(tournament: Tournament) -> int:
    field = tournament.remaining or tournament.entry_count
    return min(max(field // ASKS_A_SECOND, SOONEST), LATEST)
