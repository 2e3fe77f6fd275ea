from typing import Any

from django.core.management.base import BaseCommand

from gameplay.services import change_decks


class Command(BaseCommand):
    help = "Throws away the decks committed to for coming hands. Run it after restoring a backup that play has passed."

    def handle(self, *args: Any, **options: Any) -> None:
        change_decks()
        self.stdout.write("Every table will deal its next hand from a new deck.")
