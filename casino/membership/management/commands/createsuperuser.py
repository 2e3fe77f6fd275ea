from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.db.models.signals import post_save

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.players.actors import SYSTEM
from casino.players.models import Player


class Command(createsuperuser.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        """Django's command has no hook, and a transaction around its prompts would stop a room on SQLite."""

        def saved(instance: Player, **_: Any) -> None:
            log.record(actor=SYSTEM, action=Action.PLAYER_ROLE_GRANTED, target=instance, after={"role": instance.role})

        post_save.connect(saved, sender=Player)
        try:
            super().handle(*args, **options)
        finally:
            post_save.disconnect(saved, sender=Player)
