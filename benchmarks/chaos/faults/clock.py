"""Setting the system clock of the room's processes and of PostgreSQL. The machine's own is never touched."""

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from harness.faketime import FakeClock

from .schedule import TURN_SECONDS, Fault

SIZES = {"step": range(2, 56), "jump": (90, 3600, 3 * 86400)}  # in seconds, and all shorter than a sign-in lasts


def catalog(clock: FakeClock, rng: random.Random) -> list[Fault]:
    return [
        Fault(f"{verb} the clock {way}", {"clock"}, partial(set_wrong, clock, sign, sizes, rng))
        for verb, sizes in SIZES.items()
        for way, sign in {"forward": 1, "back": -1}.items()
    ]


@contextmanager
def set_wrong(clock: FakeClock, sign: int, sizes: Sequence[int], rng: random.Random) -> Iterator[None]:
    """Putting it right is a second step, the other way, which stays.

    It cannot be left wrong: libfaketime shows PostgreSQL's signal handlers the real time, which upsets its timeouts.
    """
    clock.set(sign * rng.choice(sizes))
    time.sleep(rng.choice([1, 1, TURN_SECONDS + 1]))
    yield
    clock.set(0)
