from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from casino.backup.services import restore
from casino.room.progress import showing_progress
from casino.room.storage import plain_errors, sole_use

SINCE = "If it ran on after that, redo any self-exclusions, bars, changed passwords and revoked keys before serving it."


class Command(BaseCommand):
    help = "Loads a backup into an empty room that is not being served, and audits it. All or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `backup` wrote")
        parser.add_argument("--despite-audit", action="store_true", help="keep the room even if it fails the audit")

    def handle(self, *, file: Path, despite_audit: bool, **options: Any) -> None:
        with plain_errors(file), sole_use(), showing_progress():
            header, report = restore(path=file, despite_audit=despite_audit)
        self.stdout.write(f"Restored the room as of {header.taken_at}.\n{report}\n{SINCE}")
