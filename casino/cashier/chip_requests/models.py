from datetime import timedelta
from enum import StrEnum, auto

from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, Value, When

from casino.cashier.models import Receipt
from casino.cashier.services.purchase_limits import PURCHASES
from casino.clock import room_time
from casino.clock.fields import Timestamp
from casino.core.db.repeats import Repeatable
from casino.ledger.models import Entry
from casino.players.models import Player
from tables.models import Sitting, Table
from tables.tournaments.models import Purchase, Tournament, TournamentEntry

LASTS = timedelta(minutes=15)  # after which its player may have walked away, and must not be dealt in


class Obstacle(StrEnum):
    """What has happened since a request was made, so that it can no longer be answered."""

    HAD_CHIPS = auto()
    RESTRICTED = auto()
    TABLE_CLOSED = auto()
    REGISTRATION_CLOSED = auto()
    LEFT = auto()
    OUT = auto()
    BOUGHT_IN = auto()
    LAPSED = auto()


class RequestQuerySet(models.QuerySet["ChipRequest"]):
    def with_names(self) -> "RequestQuerySet":
        """Oldest first. By id alone, SQLite would read every request to find the recent ones."""
        named = self.select_related("player", "table", "tournament", "receipt").defer("table__state")
        return named.order_by("requested_at", "pk")

    def with_obstacle(self) -> "RequestQuerySet":
        """Each has an `obstacle`, which is empty while it could be answered."""
        player, asked = OuterRef("player"), OuterRef("requested_at")
        purchases = Receipt.objects.filter(player=player, kind__in=PURCHASES, at__gt=asked)
        stays = Sitting.objects.filter(player=player, table=OuterRef("table"))
        entries = TournamentEntry.objects.filter(player=player, tournament=OuterRef("tournament"))
        playing = entries.filter(TournamentEntry.CONTENDING).exclude(rebuy_by=0)
        paid_since = Entry.objects.filter(key=OuterRef("key"), posted_at__gt=OuterRef(asked))
        bought = Purchase.objects.filter(
            Exists(paid_since),
            entry__player=player,
            entry__tournament=OuterRef("tournament"),
            kind=OuterRef("purchase"),
        )
        conditions = {
            Obstacle.HAD_CHIPS: Exists(purchases),
            Obstacle.RESTRICTED: Player.objects.is_restricted(),
            Obstacle.TABLE_CLOSED: Q(table__status__in=[Table.Status.CLOSING, Table.Status.CLOSED]),
            Obstacle.REGISTRATION_CLOSED: Q(tournament__status__in=Tournament.OVER)
            | Q(tournament__final_prizes__isnull=False),
            Obstacle.LEFT: Exists(stays.filter(ended_at__gt=asked)),
            Obstacle.BOUGHT_IN: Exists(stays.filter(started_at__gt=asked))
            | Exists(entries.filter(entered_at__gt=asked))
            | Exists(bought),
            Obstacle.OUT: ~Q(purchase=Purchase.Kind.ENTRY) & ~Exists(playing),
            Obstacle.LAPSED: Q(requested_at__lte=room_time.now() - LASTS),
        }
        cases = [When(condition, then=Value(obstacle.value)) for obstacle, condition in conditions.items()]
        return self.annotate(obstacle=Case(*cases, default=Value("")))

    def waiting(self) -> "RequestQuerySet":
        """Those that can still be answered."""
        fresh = self.filter(status=ChipRequest.Status.OPEN, requested_at__gt=room_time.now() - LASTS)
        return fresh.with_obstacle().filter(Q(obstacle=""))


class ChipRequest(Repeatable, models.Model):
    """A player asks for the `chips` that they lack for a buy-in. It changes only under `cage_lock`."""

    class Status(models.TextChoices):
        OPEN = "open"  # also once it has met an obstacle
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
    purchase = models.CharField(max_length=10, choices=Purchase.Kind, default=Purchase.Kind.ENTRY)  # in a tournament
    amount = models.PositiveBigIntegerField(help_text="The whole buy-in.")
    shown = models.JSONField(help_text="The stakes or the price that the player agreed to.")

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    ended_at = models.DateTimeField(null=True)
    decider = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    receipt = models.OneToOneField(Receipt, models.PROTECT, null=True, related_name="+")
    seat_given = models.PositiveSmallIntegerField(null=True)
    refusal = models.TextField(blank=True, help_text="Why the buy-in failed, once the chips were issued.")

    objects = RequestQuerySet.as_manager()
    obstacle: str

    def __str__(self) -> str:
        return f"Chip request {self.pk}"

    @property
    def is_waiting(self) -> bool:
        return self.status == self.Status.OPEN and not self.obstacle
