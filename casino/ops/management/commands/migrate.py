from typing import Any

from django.core.management.commands import migrate

from casino.core.console.commands import RoomCommand
from casino.ops.secret_key import claim_for_key, require_key, save_embedded_key


class Command(RoomCommand, migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        """Migrations encrypt, so the key must be the room's, and must be kept."""
        require_key()
        save_embedded_key()
        super().handle(*args, **options)
        claim_for_key()
