"""How often pages ask for news. A large field asks less often, so that its pages never crowd out its hands."""

from datetime import datetime

from tables.tournaments.models import Tournament

ASKS_A_SECOND = 20  # from a whole field
SOONEST, LATEST = 3, 60


def seconds_between_asks(tournament: Tournament) -> int:
    field = tournament.remaining or tournament.entry_count
    return min(max(field // ASKS_A_SECOND, SOONEST), LATEST)


def seconds_until_seated(tournament: Tournament, now: datetime) -> float:
    """When to look for a seat. Staff may bring a start forward, so never later than a minute from now."""
    if tournament.status == Tournament.Status.REGISTERING and tournament.starts_at and tournament.starts_at > now:
        return min((tournament.starts_at - now).total_seconds() + 1, LATEST)
    about_to_start = tournament.status != Tournament.Status.REGISTERING or tournament.starts_by(now)
    return 1 if about_to_start and not tournament.is_stopped else min(seconds_between_asks(tournament), 10)
