from datetime import timedelta

from django.db import models
from django.db.models import Exists, OuterRef

from casino.cashier.models import Receipt
from casino.cashier.services.purchase_limits import PURCHASES
from casino.clock import room_time
from casino.clock.fields import Timestamp
from casino.core.db.repeats import Repeatable
from casino.players.models import Player
from tables.models import Table
from tables.tournaments.models import Tournament

LASTS = timedelta(minutes=15)  # after which its player may have walked away, and must not be dealt in


class RequestQuerySet(models.QuerySet["ChipRequest"]):
    def with_names(self) -> "RequestQuerySet":
        return self.select_related("player", "table", "tournament", "receipt").defer("table__state").order_by("pk")

    def with_overtaken(self) -> "RequestQuerySet":
        """Each has `is_overtaken`: whether its player has bought or drawn chips since asking."""
        since = Receipt.objects.filter(player=OuterRef("player"), kind__in=PURCHASES, at__gt=OuterRef("requested_at"))
        return self.annotate(is_overtaken=Exists(since))

    def waiting(self) -> "RequestQuerySet":
        """Those that can still be answered."""
        fresh = self.filter(status=ChipRequest.Status.OPEN, requested_at__gt=room_time.now() - LASTS)
        return fresh.with_overtaken().filter(models.Q(is_overtaken=False))


class ChipRequest(Repeatable, models.Model):
    """A player asks for the `chips` that they lack for a buy-in. It changes only under `cage_lock`."""

    class Status(models.TextChoices):
        OPEN = "open"  # also once it has lapsed or been overtaken
        GRANTED = "granted"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"

    key = models.CharField(max_length=120, unique=True)
    player = models.ForeignKey(Player, models.PROTECT, related_name="chip_requests")
    chips = models.PositiveBigIntegerField()
    requested_at = Timestamp(db_index=True)

    table = models.ForeignKey(Table, models.CASCADE, null=True, related_name="+", db_index=False)
    seat = models.PositiveSmallIntegerField(null=True)  # none for a top-up
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="+", db_index=False)
    amount = models.PositiveBigIntegerField(help_text="The whole buy-in.")
    shown = models.JSONField(help_text="The stakes or the price that the player agreed to.")

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    ended_at = models.DateTimeField(null=True)
    decider = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    receipt = models.OneToOneField(Receipt, models.PROTECT, null=True, related_name="+")
    seat_given = models.PositiveSmallIntegerField(null=True)
    refusal = models.TextField(blank=True, help_text="Why the buy-in failed, once the chips were issued.")

    objects = RequestQuerySet.as_manager()
    is_overtaken: bool

    def __str__(self) -> str:
        return f"Chip request {self.pk}"
