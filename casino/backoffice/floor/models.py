from django.conf import settings
from django.db import models

from casino.clock.fields import Timestamp


class Flag(models.Model):
    """Something for a person to judge. The room itself does nothing about it."""

    class Kind(models.TextChoices):
        ADDRESS = "address", "Shared address"
        FLOW = "flow", "Lopsided flow"

    kind = models.CharField(max_length=10, choices=Kind)
    player_ids = models.JSONField(help_text="For a flow: the giver, then the taker.")
    evidence = models.CharField(max_length=300)
    raised_at = Timestamp()
    dismissed_at = models.DateTimeField(null=True, db_index=True)
    dismissed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Flag {self.pk}"
