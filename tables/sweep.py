from typing import NamedTuple

STALE_SECONDS = 1


class Sweep(NamedTuple):
    """One look at the room's clock, in seconds since 1970. Only deadlines before `now` may expire."""

    now: float
    lost_seconds: float = 0  # all the time for which the room has ever been away
    lost_until: float = 0  # when it last was

    def is_stale(self, now: float) -> bool:
        """For a task that was handed it, and has waited, or has seen the time step either way."""
        return abs(now - self.now) > STALE_SECONDS

    def lost_since(self, began: float, accounted: float) -> float:
        """The time owed to a clock that `began` running, and has `accounted` for so much of `lost_seconds`."""
        return max(min(self.lost_seconds - accounted, self.lost_until - began), 0)
