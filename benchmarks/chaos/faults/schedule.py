"""Which faults strike when, and for how long."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import count, islice
from typing import NamedTuple

from benchmarks.chaos.client import SILENCE_SECONDS

TURN_SECONDS = 3
RARE = 250  # faults, for each of a kind that takes long


class Fault(NamedTuple):
    name: str
    parts: set[str]  # no other fault may touch these meanwhile
    during: Callable[[], AbstractContextManager[object]]
    is_rare: bool = False

    @property
    def is_outage(self) -> bool:
        return self.name.startswith(("kill", "stall", "fill", "restore"))

    def inflict(self, seconds: float) -> None:
        with self.during():
            time.sleep(seconds)


def bursts(faults: list[Fault], total: int, rng: random.Random) -> Iterator[list[tuple[Fault, float]]]:
    """Up to three faults at once, each with its length. The first is alone, and outlasts a turn."""
    yield [(faults[0], TURN_SECONDS + 1)]
    deck = list(islice(_shuffled(faults, rng), total - 1))
    while deck:
        burst, size = [deck.pop(0)], rng.randint(1, 3)
        while deck and len(burst) < size and not any(deck[0].parts & fault.parts for fault in burst):
            burst.append(deck.pop(0))
        yield [(fault, _length(rng) if fault.is_outage else rng.random()) for fault in burst]


def _shuffled(faults: list[Fault], rng: random.Random) -> Iterator[Fault]:
    """Round after round of every kind. The rare ones are in the first, and then in about every `RARE` faults."""
    common = [fault for fault in faults if not fault.is_rare] or faults
    for number in count():
        kinds = common if number % round(RARE / len(common)) else faults
        yield from rng.sample(kinds, len(kinds))


def _length(rng: random.Random) -> float:
    """Mostly a moment, often longer than a turn, and now and then so long that clients give up on their server."""
    (least,) = rng.choices([0, TURN_SECONDS, SILENCE_SECONDS + 1], weights=[72, 25, 3])
    return least + rng.uniform(0.1, 1.5)
