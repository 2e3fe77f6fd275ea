"""How an app tells the clock what is due."""

import logging
from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from casino.core.db.errors import UNAVAILABLE
from casino.core.errors import describe

from . import room_time
from .conditions import NEVER, Condition
from .tick import Tick

logger = logging.getLogger(__name__)

ProcessDue = Callable[[Sequence[int], Tick], None]


class Timer(NamedTuple):
    """One kind of row that has deadlines. `process_due` may be called late or twice, so it checks each row again."""

    due_ids: Callable[[Tick], list[int]]
    process_due: ProcessDue
    turn_back: Callable[[float, float], None] | None = None  # is told the seconds stepped back, and the new time
    after_outage: Callable[[], None] | None = None
    running: Condition = NEVER  # whether a countdown runs, or may begin. While none does, the clock rests

    def run(self, tick: Tick) -> None:
        if ids := self.due_ids(tick):
            self.process_due(ids, tick)


def rechecked(tick: Tick) -> Tick:
    """For rows that have just been read. The time may have stepped back since the tick, and their deadlines with it."""
    return tick._replace(now=min(tick.now, room_time.time()))


def any_running(timers: Sequence[Timer]) -> Condition:
    return reduce(or_, (timer.running for timer in timers), NEVER)


def one_by_one(
    what: str, process: Callable[[int, Tick], None], on_failure: Callable[[int, Tick], object] | None = None
) -> ProcessDue:
    """Makes a `process_due` in which a row that fails does not hold up the others."""

    def process_due(ids: Sequence[int], tick: Tick) -> None:
        for pk in ids:
            try:
                process(pk, tick)
            except UNAVAILABLE:
                raise
            except Exception as error:
                logger.error("%s %s failed: %s", what, pk, describe(error))
                if on_failure:
                    on_failure(pk, tick)

    return process_due
