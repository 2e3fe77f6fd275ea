from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from casino.core.console.commands import RoomCommand, file_errors
from casino.core.console.progress import showing_progress
from casino.core.db.storage import require_room, use_one_connection
from casino.ops.backup.services import back_up

CONTENTS = "it holds the books and the players' details. It does not hold the secret key, so keep a copy of that too."


class Command(RoomCommand):
    help = "Writes the whole room to one file, as it stands at one instant, while play goes on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the file to write, such as room.backup.gz")
        parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")

    def handle(self, *, file: Path, overwrite: bool, **options: Any) -> None:
        use_one_connection()
        require_room()
        with file_errors(file), showing_progress():
            rows = back_up(path=file, overwrite=overwrite)
        self.stdout.write(f"Wrote {rows:,} rows to {file}. Keep it private: {CONTENTS}")
