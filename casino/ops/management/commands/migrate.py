from typing import Any

from django.core.management.commands import migrate

from casino.core.console.commands import RoomCommand
from casino.core.console.progress import showing_progress
from casino.core.db.storage import without_idle_limit
from casino.ops.auto_backup.upgrades import back_up_first
from casino.ops.secret_key import claim_for_key, require_key, save_embedded_key


class Command(RoomCommand, migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        """Migrations encrypt, so the key must be the room's, and must be kept."""
        require_key()
        save_embedded_key()
        self.has_begun = False
        with without_idle_limit():
            super().handle(*args, **options)
        claim_for_key()

    def migration_progress_callback(self, action: str, migration: Any = None, fake: bool = False) -> None:
        """Backs the room up just before the first change, so a run that changes nothing takes no backup."""
        if action in ("apply_start", "unapply_start") and not self.has_begun:
            self.has_begun = True
            with showing_progress():
                path = back_up_first()
            if path:
                self.stderr.write(f"Backed the room up to {path} before migrating.", style_func=str)
        super().migration_progress_callback(action, migration, fake)
