from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from casino.backup.services import back_up
from casino.room.progress import showing_progress
from casino.room.storage import plain_errors, require_room


class Command(BaseCommand):
    help = "Writes the whole room to one file, as it stands at one instant, while play goes on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the file to write, such as room.backup.gz")
        parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")

    def handle(self, *, file: Path, overwrite: bool, **options: Any) -> None:
        require_room()
        with plain_errors(file), showing_progress():
            rows = back_up(path=file, overwrite=overwrite)
        self.stdout.write(f"Wrote {rows:,} rows to {file}. Keep it private: it shows every card, even of live hands.")
