from django.db import models
from django.db.models import Q

from casino.players.models import Invitation
from tables.schedule.models import ScheduledGame
from tables.tournaments.models import Tournament


class Destination(models.Model):
    """Where an invitation leads: a scheduled game, or a tournament that is in no series."""

    invitation = models.OneToOneField(Invitation, models.CASCADE, primary_key=True, related_name="destination")
    game = models.ForeignKey(ScheduledGame, models.CASCADE, null=True, related_name="+")
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(game=None, tournament__isnull=False) | Q(game__isnull=False, tournament=None),
                name="one_destination",
            )
        ]

    def __str__(self) -> str:
        return f"Destination of invitation {self.pk}"
