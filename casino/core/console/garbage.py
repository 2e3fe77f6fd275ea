"""When a web process collects its garbage. Every table waits meanwhile, so Python's own rules will not do."""

import gc
import sys
import time
from itertools import cycle

GROWTH = 1.25
COUNT_EVERY = 25  # collections, since counting a large process's memory takes longer than one of them
LONGEST_WAIT_SECONDS = 3600  # for garbage that a count of blocks does not show, such as large buffers
NEVER = 2**31 - 1


class Collector:
    """Python waits for more objects to be made than freed, which in steady play lets the young ones pile up.

    It then looks through the old ones, a second's work with 18,000 sockets, even if each has only replaced another.
    """

    def __init__(self) -> None:
        gc.freeze()
        gc.set_threshold(5000, 10, NEVER)
        self._frozen = sys.getallocatedblocks()
        self._least, self._due_at = 0, 0.0
        self._turns = cycle(range(COUNT_EVERY))

    def collect(self) -> None:
        """Call it often. It takes the young objects, and seldom the old ones unless the process has grown."""
        gc.collect(1)
        if next(self._turns):
            return
        if (in_use := self._in_use()) > GROWTH * self._least or time.monotonic() > self._due_at:
            gc.collect(2)
            self._least, self._due_at = self._in_use(), time.monotonic() + LONGEST_WAIT_SECONDS
        else:
            self._least = min(self._least, in_use)

    def _in_use(self) -> int:
        return sys.getallocatedblocks() - self._frozen
