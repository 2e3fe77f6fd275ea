from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from casino.core.console.commands import RoomCommand
from casino.core.db.storage import require_migrated
from casino.membership.administration import reset_second_factor
from casino.players.actors import SYSTEM
from casino.players.models import Player


class Command(RoomCommand):
    help = "Removes someone's two-factor sign-in, for when they have lost both their phone and their recovery codes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        require_migrated()
        if not (player := Player.objects.filter(username__iexact=username).first()):
            raise CommandError(f"Nobody is called {username}.")
        reset_second_factor(player_id=player.pk, actor=SYSTEM)
        self.stdout.write(f"{player} can now sign in with their password, and set two-factor sign-in up again.")
