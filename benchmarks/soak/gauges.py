"""What a leak would raise, and whether it has risen."""

import os
from collections.abc import Sequence
from contextlib import suppress
from statistics import median

import psutil
import psycopg
import redis

from benchmarks.room import Room
from harness.clients import Json

Sample = dict[str, float]

MB = 2**20
WARM_UP = 1 / 2  # of the run. The caches of a web process fill over its first few thousand hands.
# The growth that still counts as flat, by the end of a gauge's name. PostgreSQL's follows its connections.
ALLOWED = {"postgresql_mb": 20, "redis_data_mb": 1, "_mb": 5, "_files": 10, "_threads": 5, "_connections": 5}


def sample(room: Room) -> Sample:
    readings: Sample = {}
    for name, family in room.processes().items():
        lasting = family if name == "postgresql" else family[:1]  # an export worker takes its memory with it
        readings[f"{name}_mb"] = sum(map(_private_bytes, lasting)) / MB
        if name not in ("postgresql", "redis"):
            readings |= {f"{name}_files": family[0].num_fds(), f"{name}_threads": family[0].num_threads()}
    if room.full:
        with redis.Redis.from_url(os.environ["REDIS_URL"]) as broker:
            info = broker.info()
        readings |= {"redis_data_mb": info["used_memory"] / MB, "redis_connections": info["connected_clients"]}
        with psycopg.connect(os.environ["DATABASE_URL"]) as database:
            others = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
            readings["database_connections"] = database.execute(others).rowcount
    return readings


def trends(samples: Sequence[Sample]) -> dict[str, Json]:
    """Each gauge's median in the first and in the last quarter of the time after warming up."""
    warm = samples[int(WARM_UP * len(samples)) :]
    quarter = max(len(warm) // 4, 1)
    found = {}
    for name in warm[0]:
        readings = [each[name] for each in warm]
        first, last = median(readings[:quarter]), median(readings[-quarter:])
        allowed = next(growth for ending, growth in ALLOWED.items() if name.endswith(ending))
        figures = {"warm": first, "end": last, "growth": last - first, "peak": max(readings)}
        found[name] = {key: round(value, 1) for key, value in figures.items()} | {"flat": last - first <= allowed}
    return found


def _private_bytes(process: psutil.Process) -> int:
    """Without mapped files and PostgreSQL's shared buffers, which fill up to their fixed size."""
    with suppress(psutil.NoSuchProcess):
        memory = process.memory_info()
        return int(memory.rss - getattr(memory, "shared", 0))
    return 0
