"""What pages poll for, and how often. A large field polls less often, so that its pages do not slow its hands."""

from datetime import datetime
from typing import Any

from casino.clock import room_time
from casino.room.page_urls import TABLE_PAGE, address
from tables.tournaments.models import Tournament

from . import selectors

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


def seats_of(player_id: int) -> dict[str, Any]:
    """For seat_redirect.js: the player's tournament seats, and when to ask again if they wait for one."""
    entries, now = list(selectors.live_entries(player_id)), room_time.now()
    waits = [seconds_until_seated(entry.tournament, now) for entry in entries if not entry.sitting]
    return {
        "ask_in": min(waits, default=None),
        "seats": [
            {"entry": entry.pk, "name": entry.tournament.name, "lobby": entry.tournament.get_absolute_url()}
            | {"table": address(TABLE_PAGE, entry.sitting.table_id)}
            for entry in entries
            if entry.sitting
        ],
    }
