"""Setting the system clock of the room's processes and of PostgreSQL. The machine's own is never touched."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from harness.faketime import FakeClock

from .schedule import Fault

DRIFT_SECONDS = 28  # either way, so that no step is a jump
JUMPS = (90, 3600, 3 * 86400)  # all shorter than a sign-in lasts
NOTICED_SECONDS = 1


def catalog(clock: FakeClock, rng: random.Random) -> list[Fault]:
    return [
        Fault(f"{verb} the clock {way}", {"clock"}, partial(during, clock, sign, rng))
        for verb, during in {"step": stepped, "jump": jumped}.items()
        for way, sign in {"forward": 1, "back": -1}.items()
    ]


@contextmanager
def stepped(clock: FakeClock, sign: int, rng: random.Random) -> Iterator[None]:
    """It stays, as when a clock is corrected."""
    clock.set(round(rng.uniform(clock.offset, sign * DRIFT_SECONDS), 3))
    yield


@contextmanager
def jumped(clock: FakeClock, sign: int, rng: random.Random) -> Iterator[None]:
    """It is put back, as when a clock was set wrong."""
    before = clock.offset
    clock.set(before + sign * rng.choice(JUMPS))
    time.sleep(NOTICED_SECONDS)
    yield
    clock.set(before)
