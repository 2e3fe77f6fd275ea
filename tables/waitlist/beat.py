"""What the clocks of the waitlists and the schedule share."""

import logging
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from casino.core.errors import UNAVAILABLE, describe
from tables.sweep import Sweep

logger = logging.getLogger(__name__)


class Beat(NamedTuple):
    """A sweep, for deadlines that are dates and times. Only those up to `now` may expire."""

    now: datetime
    lost_seconds: float = 0  # all the time for which the room has ever been away

    @classmethod
    def of(cls, sweep: Sweep) -> "Beat":
        return cls(datetime.fromtimestamp(sweep.now, UTC), sweep.lost_seconds)


def each_alone(ids: Iterable[int], tend: Callable[[int], None], what: str) -> list[int]:
    """Tends each, whatever becomes of the others, and returns those that failed."""
    failed = []
    for pk in ids:
        try:
            tend(pk)
        except UNAVAILABLE:
            raise
        except Exception as error:
            logger.error("%s %s failed: %s", what, pk, describe(error))
            failed.append(pk)
    return failed
