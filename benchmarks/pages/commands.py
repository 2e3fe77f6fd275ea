"""Each of the room's commands, timed as an operator would run it."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from ..room import ROOT, Room, own_database

IMPORTED = 1000  # players


def quick(room: Room, hands: bytes) -> Iterator[tuple[str, float]]:
    """While the room is open. `hands` is a download of records."""
    (room.folder / "hands.phhs").write_bytes(hands)
    rows = (f"newcomer{n},newcomer{n}@example.com,100" for n in range(IMPORTED))
    (room.folder / "players.csv").write_text("\n".join(["username,email,balance", *rows]))
    yield _timed("ready")
    yield _timed("migrate")
    yield _timed("api_key", "Timed", "--scope", "read")
    yield _timed("import_players", room.folder / "players.csv")
    yield _timed("replay", room.folder / "hands.phhs")
    yield _timed("reset_two_factor", "player0")


def whole_room(room: Room) -> Iterator[tuple[str, float]]:
    """Those that read everything."""
    backup = room.folder / "room.backup.gz"
    yield _timed("audit")
    yield _timed("backup", backup)
    with ExitStack() as cleanup:
        (folder := room.folder / "restored").mkdir()
        empty = {"STEELWHEEL_DATA_DIR": str(folder)}
        if room.full:
            empty["DATABASE_URL"] = cleanup.enter_context(own_database(os.environ["DATABASE_URL"]))
        yield _timed("restore", backup, **empty)


def _timed(name: str, *arguments: str | Path, **environment: str) -> tuple[str, float]:
    began, command = time.perf_counter(), [sys.executable, "-m", "django", name, *map(str, arguments)]
    subprocess.run(command, cwd=ROOT, env=os.environ | environment, stdout=subprocess.DEVNULL, check=True)
    return name, round(time.perf_counter() - began, 1)
