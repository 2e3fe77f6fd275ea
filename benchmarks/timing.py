"""What the benchmarks of pages and of the books share."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

import httpx

from .room import ROOT, Room

Json = dict[str, Any]
REPEATS = 7


def client(room: Room, headers: dict[str, str]) -> httpx.Client:
    return httpx.Client(base_url=f"http://127.0.0.1:{room.ports[0]}", headers=headers, timeout=600, trust_env=False)


def median_ms(work: Callable[[], object]) -> float:
    """After one run to warm up."""
    times = []
    for _ in range(1 + REPEATS):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return round(1000 * statistics.median(times[1:]), 1)


def gathered(figures: Iterable[tuple[str, str, Any]]) -> Json:
    """By group and name. Each is shown on standard error as it comes."""
    groups: Json = {}
    for group, name, value in figures:
        groups.setdefault(group, {})[name] = value
        print(f"{group:10} {name:72} {value}", file=sys.stderr, flush=True)
    return groups


def in_own_process(benchmark: str, *arguments: str) -> Json:
    """A process can be set up for only one room."""
    command = [sys.executable, "-m", f"benchmarks.{benchmark}", *arguments, "--json"]
    return dict(json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout))
