import json
from typing import Any

from django.core.management import CommandError

from casino.core.console.commands import RoomCommand
from casino.core.db.storage import require_migrated
from casino.ops.health import readiness


class Command(RoomCommand):
    help = "Prints what /readyz reports, with no web process. Exits 1 unless the room is ready."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        require_migrated()
        report = readiness()
        self.stdout.write(json.dumps(report))
        if not report["ready"]:
            raise CommandError("The room is not ready.")
