from typing import Any

from django.core.management import BaseCommand

from casino.keys import reencrypt, require_key
from casino.room.storage import require_migrated


class Command(BaseCommand):
    help = "Encrypts the room's secrets under its present key, so that SECRET_KEY_FALLBACKS can be emptied."

    def handle(self, **options: Any) -> None:
        require_migrated()
        require_key()
        self.stdout.write(f"Secrets encrypted again: {reencrypt():,}. The room no longer needs SECRET_KEY_FALLBACKS.")
