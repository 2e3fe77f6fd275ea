from django.db import models
from django.urls import reverse

from casino.cashier.models import Receipt, Tender
from casino.clock.fields import Timestamp
from casino.players.models import Player


class Batch(models.Model):
    """The same number of chips for each of many players."""

    key = models.CharField(max_length=120, unique=True)
    at = Timestamp()
    cashier = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    chips = models.PositiveBigIntegerField()
    tender = models.CharField(max_length=10, choices=Tender, blank=True, help_text="None if they are on credit.")
    past_limit = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Batch {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])


class Share(models.Model):
    """One player's part of a batch. Once it is done it has a receipt, or else a refusal."""

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="shares", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    is_done = models.BooleanField(default=False)
    receipt = models.OneToOneField(Receipt, models.PROTECT, null=True, related_name="+")
    refusal = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "player"], name="one_share_a_player")]

    def __str__(self) -> str:
        return f"Batch {self.batch_id}, player {self.player_id}"
