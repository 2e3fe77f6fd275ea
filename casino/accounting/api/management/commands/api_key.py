from argparse import ArgumentParser
from typing import Any

from casino.accounting.api import keys
from casino.accounting.api.models import Scope
from casino.core.console.commands import RoomCommand
from casino.core.db.storage import require_migrated
from casino.players.actors import SYSTEM


class Command(RoomCommand):
    help = "Makes an API key and prints it, once. A manager can revoke it on the API page."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="what the key is for")
        parser.add_argument(
            "--scope",
            dest="scopes",
            action="extend",
            nargs="+",
            required=True,
            choices=Scope.values,
            help="one or more",
        )
        parser.add_argument("--days", type=int, help="until it expires (default: never)")
        parser.add_argument("--per-minute", type=int, default=keys.PER_MINUTE, help="requests (default: %(default)s)")

    def handle(self, *, name: str, scopes: list[str], days: int | None, per_minute: int, **options: Any) -> None:
        require_migrated()
        _, secret = keys.create(name=name, scopes=scopes, days=days, per_minute=per_minute, actor=SYSTEM)
        self.stdout.write(secret)
