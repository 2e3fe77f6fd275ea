"""A settlement proposes payments. Only marking one made moves anything, so what is unpaid is still in the ledger."""

from django.db import models
from django.db.models import Q, Sum
from django.db.models.functions import Coalesce
from django.urls import reverse

from casino.cashier.models import Receipt
from casino.clock.fields import Timestamp
from casino.core.db.repeats import Repeatable
from casino.players.models import Player


class Settlement(Repeatable, models.Model):
    """Only the latest can be paid. It takes over whatever the earlier ones left unpaid."""

    class Method(models.TextChoices):
        ROOM = "room", "Through the host"
        PLAYERS = "players", "Between players"

    key = models.CharField(max_length=120, unique=True)
    cut_off = models.DateTimeField()
    method = models.CharField(max_length=10, choices=Method)
    made_at = Timestamp()
    maker = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    reminded_at = models.DateTimeField(null=True)
    unfinished_from = models.BigIntegerField(null=True, help_text="The id of the first player who has yet to be told.")

    def __str__(self) -> str:
        return f"Settlement {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("settlement", args=[self.pk])


class Position(models.Model):
    """One player at the cut-off. `chips` is what they were owed, and negative if they owed."""

    settlement = models.ForeignKey(Settlement, models.PROTECT, related_name="positions", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    chips = models.BigIntegerField()
    wallet = models.BigIntegerField(default=0)
    marker = models.BigIntegerField(default=0, help_text="What they owed on it.")
    # These three stay out.
    on_tables = models.BigIntegerField(default=0)
    in_tournaments = models.BigIntegerField(default=0, help_text="Paid into those that had yet to pay out.")
    held = models.BigIntegerField(default=0, help_text="For a cash-out or a correction that was waiting.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["settlement", "player"], name="one_position_each")]

    def __str__(self) -> str:
        return f"Player {self.player_id}: {self.chips:+,}"

    @property
    def paid_since(self) -> int:
        """What money did to it, between the cut-off and the making of the settlement."""
        return self.chips - self.wallet + self.marker

    @property
    def left_out(self) -> int:
        return self.on_tables + self.in_tournaments + self.held


class DueQuerySet(models.QuerySet["Due"]):
    def with_paid(self) -> "DueQuerySet":
        """Gives each its `paid`. A payment whose receipt was reversed does not count."""
        standing = Q(payments__receipt__reversal=None)
        return self.annotate(paid=Sum("payments__chips", filter=standing, default=0))


class Due(models.Model):
    """One proposed payment. Where it has no payer, or no payee, that party is the room."""

    settlement = models.ForeignKey(Settlement, models.PROTECT, related_name="dues")
    payer = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    payee = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    chips = models.PositiveBigIntegerField()

    paid = 0  # until `with_paid` says otherwise

    objects = DueQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Payment {self.pk} of settlement {self.settlement_id}"

    @property
    def left(self) -> int:
        return self.chips - self.paid

    @property
    def receipt_numbers(self) -> list[int]:
        return sorted(each.receipt_id for each in self.payments.all())

    @property
    def with_room(self) -> bool:
        return not (self.payer_id and self.payee_id)


class Payment(models.Model):
    """All or part of a due, as it was posted. Its receipt is the payee's, unless that is the room."""

    due = models.ForeignKey(Due, models.PROTECT, related_name="payments")
    receipt = models.OneToOneField(Receipt, models.PROTECT, related_name="payment")
    chips = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return str(self.receipt)


class PaymentNote(models.Model):
    """How somebody likes to be paid, in their own words. The row with no player is the room's."""

    player = models.OneToOneField(Player, models.CASCADE, null=True, related_name="+")
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(Coalesce("player", 0), name="one_payment_note_each")]

    def __str__(self) -> str:
        return self.text
