from typing import Any

from casino.core.console.commands import RoomCommand
from casino.core.db.storage import require_migrated
from casino.ops.secret_key import reencrypt, require_key


class Command(RoomCommand):
    help = "Encrypts the room's secrets under its present key, so that SECRET_KEY_FALLBACKS can be emptied."

    def handle(self, **options: Any) -> None:
        require_migrated()
        require_key()
        self.stdout.write(f"Secrets encrypted again: {reencrypt():,}. The room no longer needs SECRET_KEY_FALLBACKS.")
