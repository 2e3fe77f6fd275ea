"""When a web process looks through all its objects for garbage, which with 18,000 sockets stops it for a second."""

import gc
import sys

GROWTH = 1.25
NEVER = 2**31 - 1


class FullCollections:
    """Python's own rule counts the objects that have lived a while, as every hand's do. This one waits for growth."""

    def __init__(self) -> None:
        gc.freeze()
        gc.set_threshold(5000, 10, NEVER)
        self._frozen = sys.getallocatedblocks()
        self._least = 0

    def collect_if_grown(self) -> None:
        if (in_use := self._in_use()) > GROWTH * self._least:
            gc.collect()
            self._least = self._in_use()
        else:
            self._least = min(self._least, in_use)

    def _in_use(self) -> int:
        return sys.getallocatedblocks() - self._frozen
