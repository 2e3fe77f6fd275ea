"""When a web process collects its garbage. Every table waits meanwhile, so Python's own rules will not do."""

import gc
import sys
from itertools import cycle

GROWTH = 1.25
COUNT_EVERY = 25  # collections, since counting a large process's memory takes longer than one of them
NEVER = 2**31 - 1


class Collector:
    """Python waits for more objects to be made than freed, which in steady play lets the young ones pile up.

    It then looks through the old ones, a second's work with 18,000 sockets, even if each has only replaced another.
    """

    def __init__(self) -> None:
        gc.freeze()
        gc.set_threshold(5000, 10, NEVER)
        self._frozen = sys.getallocatedblocks()
        self._least = 0
        self._turns = cycle(range(COUNT_EVERY))

    def collect(self) -> None:
        """Call it often. It takes the young objects, and all of them only if the process has grown."""
        gc.collect(1)
        if next(self._turns):
            return
        if (in_use := self._in_use()) > GROWTH * self._least:
            gc.collect(2)
            self._least = self._in_use()
        else:
            self._least = min(self._least, in_use)

    def _in_use(self) -> int:
        return sys.getallocatedblocks() - self._frozen
