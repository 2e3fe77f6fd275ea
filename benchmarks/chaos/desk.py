"""This process's own use of the room's database, as its staff. It comes and goes with the faults."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from django.db import connection

from casino.core.db.errors import UNAVAILABLE

T = TypeVar("T")

_lock = threading.RLock()


@contextmanager
def alone() -> Iterator[None]:
    """No other thread uses the database meanwhile, and none has kept a connection."""
    with _lock:
        try:
            yield
        finally:
            connection.close()


async def retrying(work: Callable[[], T | None]) -> T:
    """Until the database answers, and with something."""

    def attempt() -> T | None:
        with alone(), suppress(*UNAVAILABLE):
            return work()
        return None

    while (answer := await asyncio.to_thread(attempt)) is None:
        await asyncio.sleep(0.3)
    return answer
