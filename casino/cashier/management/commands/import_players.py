from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from casino.cashier.imports import plan as planning
from casino.cashier.imports import services
from casino.cashier.services.receipts import in_words
from casino.core.console.commands import RoomCommand, file_errors
from casino.core.console.progress import showing_progress
from casino.core.db.storage import require_migrated
from casino.players.actors import SYSTEM


class Command(RoomCommand):
    help = "Adds players and their opening balances from CSV or xlsx: all of them, or none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="with the columns username and, if you like, email, name, balance")
        parser.add_argument("--dry-run", action="store_true", help="show what would be added, and add nothing")
        parser.add_argument("--demo", action="store_true", help="import into the demo room")

    def handle(self, *, file: Path, dry_run: bool, **options: Any) -> None:
        require_migrated()
        with file_errors(file), showing_progress(), file.open("rb") as source:
            plan = planning.make(source)
            if plan.errors:
                rows = [f"Row {number}: {error}" for number, error in plan.errors]
                verdict = f"Nothing was imported: {len(plan.errors):,} of the rows cannot be used."
                raise CommandError("\n".join([verdict, *rows]))
            added = plan.new if dry_run or services.carry_out(plan, actor=SYSTEM) else []
        for each, doubt, left_out in plan.preview() if added else plan.known:
            note = f"Check row {each.row}: {doubt}" if doubt else left_out and f"({left_out})"
            details = "  ".join(filter(None, [each.name, each.email, note]))
            self.stdout.write(f"{each.username:16}  {each.balance:>13,}  {details}".rstrip())
        if plan.ignored:
            self.stdout.write(f"Columns ignored: {', '.join(plan.ignored)}.")
        players, chips = f"{len(added):,} player{'s' * (len(added) != 1)}", in_words(plan.chips if added else 0)
        known = f" {len(plan.known):,} already here, and left unchanged." if plan.known else ""
        doubts = f" {len(plan.doubts):,} to check, listed first." if plan.doubts and added else ""
        self.stdout.write(f"{'Would add' if dry_run else 'Added'} {players} with {chips}.{known}{doubts}")
        if added and not dry_run:
            self.stdout.write("A manager gets the links to their first passwords under Players, Import.")
