"""Reads the memory, files, threads and connections that the room's processes hold."""

import os
from contextlib import suppress

import psutil
import psycopg
import redis

from benchmarks.room import Room
from harness.resource_leaks import Sample

MB = 2**20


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


def _private_bytes(process: psutil.Process) -> int:
    """Without mapped files and PostgreSQL's shared buffers, which fill up to their fixed size."""
    with suppress(psutil.NoSuchProcess):
        memory = process.memory_info()
        return int(memory.rss - getattr(memory, "shared", 0))
    return 0
