"""Writes a small room with this version, for every later one to resume: `python -m tests.stored_rooms.write`."""

import gzip
import json
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.support.installation import Installation

FOLDER = Path(__file__).parent


def write(target):
    with tempfile.TemporaryDirectory() as scratch:
        room, copy = Installation(Path(scratch)), Path(scratch, "copy")
        room.manage("migrate")
        code = "from tests.stored_rooms.evening import interrupted_evening\nresult = interrupted_evening()"
        facts = room.evaluate(code)
        room.query(f"VACUUM INTO '{copy}'")
        target.mkdir()
        (target / "room.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes()))
        (target / "secret-key").write_text((room.data / "secret-key").read_text())
        (target / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")
        room.manage("backup", target / "room.backup.gz")


if __name__ == "__main__":
    if (target := FOLDER / version("steelwheel")).exists():
        sys.exit(f"{target} exists, and a stored room is never rewritten. Raise the version first.")
    write(target)
