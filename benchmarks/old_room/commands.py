"""Each of the room's commands, timed as an operator would run it."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from ..room import ROOT, Room, own_database

IMPORTED = 1000  # players


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the command, its processes and PostgreSQL
    rss_mb: int  # the most that the command and its processes held at once


def quick(room: Room, hands: bytes) -> Iterator[tuple[str, Cost]]:
    """While the room is open. `hands` is a download of records."""
    (room.folder / "hands.phhs").write_bytes(hands)
    rows = (f"newcomer{n},newcomer{n}@example.com,100" for n in range(IMPORTED))
    (room.folder / "players.csv").write_text("\n".join(["username,email,balance", *rows]))
    yield _timed(room, "ready")
    yield _timed(room, "migrate")
    yield _timed(room, "api_key", "Timed", "--scope", "read")
    yield _timed(room, "import_players", room.folder / "players.csv")
    yield _timed(room, "replay", room.folder / "hands.phhs")
    yield _timed(room, "reset_two_factor", "player0")


def whole_room(room: Room) -> Iterator[tuple[str, Cost]]:
    """Those that read everything."""
    backup = room.folder / "room.backup.gz"
    yield _timed(room, "audit")
    yield _timed(room, "backup", backup)
    with ExitStack() as cleanup:
        (folder := room.folder / "restored").mkdir()
        empty = {"STEELWHEEL_DATA_DIR": str(folder)}
        if room.full:
            empty["DATABASE_URL"] = cleanup.enter_context(own_database(os.environ["DATABASE_URL"]))
        yield _timed(room, "restore", backup, **empty)


def _timed(room: Room, name: str, *arguments: str | Path, **environment: str) -> tuple[str, Cost]:
    command = [sys.executable, "-m", "django", name, *map(str, arguments)]
    used, began, most = _cpu_seconds(room), time.perf_counter(), 0
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess, subprocess.TimeoutExpired):
                parent = psutil.Process(process.pid)
                most = max(most, sum(each.memory_info().rss for each in (parent, *parent.children())))
                process.wait(0.5)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return name, Cost(round(time.perf_counter() - began, 1), round(_cpu_seconds(room) - used, 1), most // 2**20)


def _cpu_seconds(room: Room) -> float:
    times = os.times()
    return times.children_user + times.children_system + room.cpu_seconds().get("postgresql", 0)
