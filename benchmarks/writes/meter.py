"""What a write costs this process and its database."""

import os
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.backends.signals import connection_created

from casino.core.db import sql

from ..room import Room
from ..timing import Json

STEPS = 100  # of SQLite's, between two counts


class Meter:
    def __init__(self, room: Room) -> None:
        self._folder = room.folder
        self._steps = 0
        self._runs: dict[tuple[str, str], list[Json]] = defaultdict(list)
        if not room.full:
            self._count_steps(connection)
            connection_created.connect(self._count_steps)

    @contextmanager
    def timing(self, interface: str, name: str, job: int = 1) -> Iterator[None]:
        """`job` is how many players or rows the write concerns."""
        backends, before = _backend_seconds(), self._so_far()
        yield
        seconds, queries, steps = (now - then for now, then in zip(self._so_far(), before, strict=True))
        seconds += sum(used - backends.get(pid, 0) for pid, used in _backend_seconds().items())
        self._runs[interface, name].append({"ms": 1000 * seconds, "queries": queries, "steps": steps, "job": job})

    def medians(self) -> Iterator[tuple[str, str, Json]]:
        for (interface, name), runs in self._runs.items():
            yield interface, name, {key: round(statistics.median_low(run[key] for run in runs), 1) for key in runs[0]}

    def _so_far(self) -> tuple[float, int, int]:
        children = os.times()
        seconds = time.process_time() + children.children_user + children.children_system
        queries = sum(int.from_bytes(file.read_bytes(), sys.byteorder) for file in self._folder.glob("statements-*"))
        return seconds, queries, self._steps

    def _count_steps(self, connection: Any, **_: Any) -> None:
        def count() -> None:
            self._steps += STEPS

        connection.connection.set_progress_handler(count, STEPS)


def _backend_seconds() -> dict[int, float]:
    """The CPU time of each PostgreSQL process that serves the room, if it is on this machine and that is Linux."""
    used = {}
    if connection.vendor == "postgresql":
        for (pid,) in sql.select("SELECT pid FROM pg_stat_get_activity(NULL) WHERE backend_type = 'client backend'"):
            with suppress(OSError):
                used[pid] = int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9
    return used
