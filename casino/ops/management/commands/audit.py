import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from casino.core.console.commands import RoomCommand
from casino.core.console.progress import showing_progress
from casino.core.db.storage import require_migrated
from casino.ops.audit.room import audit
from casino.ops.secret_key import require_key


class Command(RoomCommand):
    help = "Proves the books from the entries up, against wallets, stacks, pots and hands. Exits 1 on a problem."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print the report as one line of JSON")
        parser.add_argument("--demo", action="store_true", help="audit the demo room")

    def handle(self, **options: Any) -> None:
        require_migrated()
        require_key()
        with showing_progress():
            report = audit(every_core=True)
        self.stdout.write(json.dumps(report._asdict()) if options["json"] else str(report))
        if not report.ok:
            raise CommandError("The audit found problems.")
