"""Every deadline that a tick acts on is a float: the room's time, in seconds since 1970.

The dealer's state and the protocol hold such numbers, and both databases can add lost time to one exactly.
"""

from datetime import UTC, datetime
from typing import NamedTuple

STALE_SECONDS = 1


class Tick(NamedTuple):
    """The time, and how much of it the room has lost to outages. Only deadlines up to `now` may expire."""

    now: float
    lost_seconds: float = 0  # in all the outages that there have ever been
    lost_until: float = 0  # when the last one ended

    @property
    def at(self) -> datetime:
        return datetime.fromtimestamp(self.now, UTC)

    def is_stale(self, now: float) -> bool:
        """Whether a task that was handed this tick has waited too long, or has seen the time step either way."""
        return abs(now - self.now) > STALE_SECONDS

    def owed(self, given: float, began: float | None = None) -> float:
        """The seconds to add to a countdown that has been `given` so much of `lost_seconds` already.

        Pass `began` if it may have started since then: it is owed nothing for an earlier outage.
        """
        owed = self.lost_seconds - given
        return max(owed if began is None else min(owed, self.lost_until - began), 0)
