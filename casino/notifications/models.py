from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from casino.clock.fields import Timestamp
from casino.clock.retries import Retried
from casino.players.models import Player


class Notice(Retried):
    """A message to one player. It is on the site at once, and what is retried is its mail."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="notices", db_index=False)
    key = models.CharField(max_length=120)
    text = models.TextField()
    link = models.CharField(max_length=200, blank=True)
    asks_to_confirm = models.BooleanField(default=False, db_default=False)  # the player's email address
    needs = models.CharField(max_length=30, blank=True, db_default="")  # a `Can`, without which it is not mailed
    created_at = Timestamp()
    read_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "key"], name="one_notice_per_key")]

    def __str__(self) -> str:
        return self.key


class Event(models.Model):
    """Something that outside systems may want to hear of. It waits here until the webhooks take it."""

    class Kind(models.TextChoices):
        RECEIPT = "receipt.issued", "Cashier entries"
        PAYOUT = "payout.paid", "Tournament payouts"
        TOURNAMENT = "tournament.finished", "Finished tournaments"
        TOURNAMENT_REOPENED = "tournament.reopened", "Canceled tournaments that are back on"
        SEASON_PAYMENT = "season.paid", "Payments from a season's fund"
        SETTLEMENT = "settlement.made", "Settlements"
        SETTLEMENT_PAYMENT = "settlement.paid", "Settling-up payments"
        DAY = "day.closed", "Closed gaming days"

    kind = models.CharField(max_length=40)
    data = models.JSONField(encoder=DjangoJSONEncoder)
    at = Timestamp()

    def __str__(self) -> str:
        return self.kind
