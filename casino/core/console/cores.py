"""Spreading a command's long calculation over the machine's cores."""

import multiprocessing
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import django

Map = Callable[..., Iterator[Any]]

WORTH_SPREADING = 20_000  # items; starting a process takes as long as a few thousand
CHUNK = 25


@contextmanager
def map_across_cores(items: int) -> Iterator[Map]:
    """Gives a `map` for a function that needs no database. Its processes are new ones, which share no connection."""
    if items < WORTH_SPREADING or os.cpu_count() == 1:
        yield map
        return
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn"), initializer=django.setup) as pool:
        yield partial(pool.map, chunksize=CHUNK)
