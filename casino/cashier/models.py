"""The cage's records. People appear only by id, and closing an account blanks what was typed about its player."""

from decimal import Decimal

from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.urls import reverse

from casino.auditlog.models import LogEntry, Remark
from casino.clock.fields import Timestamp
from casino.core import formats
from casino.core.db.frozen.fields_v1 import MoneyField
from casino.core.db.repeats import Repeatable
from casino.core.db.triggers import AppendOnly
from casino.ledger.models import Entry
from casino.players.models import Player
from tables.models import Table


class Tender(models.TextChoices):
    CASH = "cash"
    CARD = "card"
    TRANSFER = "transfer"
    CHECK = "cheque"  # as it is stored and sent
    OTHER = "other"


class Shift(Repeatable, models.Model):
    """One cashier's time at one drawer."""

    class Status(models.TextChoices):
        OPEN = "open"
        COUNTING = "counting", "Being counted"
        CLOSED = "closed"

    key = models.CharField(max_length=120, unique=True)
    cashier = models.ForeignKey(Player, models.PROTECT, related_name="shifts")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    opening_float = MoneyField()  # as first typed
    opened_at = Timestamp()
    round = models.PositiveSmallIntegerField(default=1)  # of counting: counts that differ start another
    closed_at = models.DateTimeField(null=True)
    expected = MoneyField(null=True)
    counted = MoneyField(null=True)
    two_person = models.BooleanField(default=True, help_text="Whether the two-person rules were on at its close.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cashier"], condition=Q(status="open"), name="one_open_shift")]

    def __str__(self) -> str:
        return f"Shift {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("shift", args=[self.pk])

    @property
    def corrected_float(self) -> Decimal:
        floats: dict[int, Decimal] = {each.pk: each.amount for each in self.fills.all() if each.kind == Fill.Kind.FLOAT}
        return floats[max(floats)] if floats else self.opening_float

    @property
    def over_short(self) -> Decimal | None:
        """Positive is over."""
        return None if self.counted is None or self.expected is None else self.counted - self.expected


class Fill(Repeatable, AppendOnly):
    """A change to a drawer that is not trade: cash from the safe, cash back to it, or the float as it really was."""

    class Kind(models.TextChoices):
        FILL = "fill", "Cash from the safe"
        RETURN = "return", "Return to the safe"
        FLOAT = "float", "Float correction"

    key = models.CharField(max_length=120, unique=True)
    shift = models.ForeignKey(Shift, models.PROTECT, related_name="fills")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.FILL, db_default=Kind.FILL)
    amount = MoneyField()
    at = Timestamp()
    log_entry = models.OneToOneField(LogEntry, models.PROTECT, null=True, related_name="fill")  # none on the oldest

    @property
    def float_before(self) -> Decimal:
        earlier = self.shift.fills.filter(kind=self.Kind.FLOAT, pk__lt=self.pk).order_by("pk").last()
        amount: Decimal = earlier.amount if earlier else self.shift.opening_float
        return amount


class Count(AppendOnly):
    """One person's count of a drawer. Nobody sees it until the shift has closed."""

    shift = models.ForeignKey(Shift, models.PROTECT, related_name="counts", db_index=False)
    round = models.PositiveSmallIntegerField()
    counter = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    amount = MoneyField()
    at = Timestamp()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shift", "round", "counter"], name="one_count_a_round")]


class Correcting(models.Model):
    """What an adjustment or compensation puts right, if it says: a receipt, or a hand by its table and number."""

    corrects_receipt = models.ForeignKey("Receipt", models.PROTECT, null=True, related_name="+", db_index=False)
    corrects_table = models.ForeignKey(Table, models.PROTECT, null=True, related_name="+", db_index=False)
    corrects_hand = models.BigIntegerField(null=True)

    class Meta:
        abstract = True

    @property
    def names_a_mistake(self) -> bool:
        return bool(self.corrects_receipt_id or self.corrects_hand)

    @property
    def hand_url(self) -> str:
        return reverse("hand", args=[self.corrects_table_id, self.corrects_hand]) if self.corrects_hand else ""


class Receipt(Repeatable, Correcting, AppendOnly):
    """Every entry of the cashier's has one. `chips` is what the player gained, and negative if they gave chips up.

    `money` is its value, so with a tender it is what the room took in. Two kinds have no player: opening balances,
    and a drawer's over or short, whose `money` is exact and whose `chips` are the whole chips in that.
    An over or short is undone by its opposite, which `reverses` it and belongs to no shift.
    """

    number = models.BigIntegerField(primary_key=True)
    entry = models.OneToOneField(Entry, models.PROTECT, related_name="receipt")
    kind = models.CharField(max_length=20, choices=Entry.Kind)
    at = models.DateTimeField(db_index=True)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="receipts")
    chips = models.BigIntegerField()
    money = MoneyField()
    tender = models.CharField(max_length=10, choices=Tender, blank=True)
    reference_remark = models.ForeignKey(Remark, models.PROTECT, null=True, related_name="+", db_index=False)
    reason_remark = models.ForeignKey(Remark, models.PROTECT, null=True, related_name="+", db_index=False)
    shift = models.ForeignKey(Shift, models.PROTECT, null=True, related_name="receipts")
    cashier = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    api_key_id = models.BigIntegerField(null=True)
    approver = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")
    two_person = models.BooleanField(help_text="Whether the two-person rules were on.")

    class Meta:
        indexes = [models.Index(fields=["kind", "number"], name="receipts_by_kind")]

    def __str__(self) -> str:
        return f"Receipt {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("receipt", args=[self.number])

    def get_kind_display(self) -> str:  # type: ignore[no-redef]
        """Django's own goes through all the kinds for each row of a list."""
        return Entry.Kind(self.kind).label

    @property
    def reference(self) -> str:
        return self.reference_remark.text if self.reference_remark else ""

    @reference.setter
    def reference(self, text: str) -> None:
        self.reference_remark = Remark.draft(text)

    @property
    def reason(self) -> str:
        return self.reason_remark.text if self.reason_remark else ""

    @reason.setter
    def reason(self, text: str) -> None:
        self.reason_remark = Remark.draft(text)


class CashOut(Repeatable, models.Model):
    """A player's request to be paid. Its chips wait in their hold account."""

    class Status(models.TextChoices):
        PENDING = "pending", "Waiting"
        PAID = "paid"
        REVERSED = "reversed", "Payment reversed"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"

    player = models.ForeignKey(Player, models.PROTECT, related_name="cash_outs")
    chips = models.PositiveBigIntegerField()
    tender = models.CharField(max_length=10, choices=Tender, help_text="How they would like to be paid.")
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING, db_index=True)
    requested_at = Timestamp()
    hold = models.OneToOneField(Receipt, models.PROTECT, related_name="+")
    outcome = models.OneToOneField(Receipt, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Cash-out {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("cash_out", args=[self.pk])


class Approval(Repeatable, Correcting):
    """A request that waits for a second person. Nothing moves until they agree, and what it would take is held.

    It is about a `player` and their `chips`, or else about a `shift` and its `cash`.
    A credit limit is in `chips` too, and is everyone's if there is no player.
    """

    CREDIT_LIMIT = "credit_limit"
    KINDS = [
        (kind.value, kind.label)
        for kind in (
            *(Entry.Kind.PROMOTION, Entry.Kind.ADJUSTMENT, Entry.Kind.REVERSAL, Entry.Kind.OVER_SHORT),
            *(Fill.Kind.RETURN, Fill.Kind.FLOAT, Entry.Kind.WRITE_OFF, Entry.Kind.COMPENSATION),
        )
    ] + [(CREDIT_LIMIT, "Credit limit")]

    class Status(models.TextChoices):
        PENDING = "pending", "Waiting"
        APPROVED = "approved"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"

    key = models.CharField(max_length=120, unique=True)
    kind = models.CharField(max_length=20, choices=KINDS)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    chips = models.BigIntegerField()
    shift = models.ForeignKey(Shift, models.PROTECT, null=True, related_name="approvals")
    cash = MoneyField(null=True)
    reason = models.TextField()
    reverses = models.ForeignKey(Receipt, models.PROTECT, null=True, related_name="+")
    requester = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    api_key_id = models.BigIntegerField(null=True)
    requested_at = Timestamp()
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING, db_index=True)
    decider = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    decided_at = models.DateTimeField(null=True)
    answer = models.TextField(blank=True)
    receipt = models.OneToOneField(Receipt, models.PROTECT, null=True, related_name="approval")
    fill = models.OneToOneField(Fill, models.PROTECT, null=True, related_name="approval")

    def __str__(self) -> str:
        return f"Request {self.pk}"


class CreditLimit(models.Model):
    """The most that a player may owe on markers. The row with no player is for everyone who has none of their own."""

    player = models.OneToOneField(Player, models.CASCADE, null=True, related_name="+")
    chips = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(Coalesce("player", 0), name="one_credit_limit_each")]

    def __str__(self) -> str:
        return f"Credit limit of {formats.number(self.chips)}"


class Import(AppendOnly):
    """A file of players that has been imported."""

    digest = models.CharField(max_length=64, unique=True)
    at = Timestamp()
    actor = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    players = models.PositiveIntegerField()
    chips = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return f"Import {self.pk}"


class ImportedPlayer(models.Model):
    """Keyed hashes of the row that an account came from. They outlive its details, so that it never opens twice."""

    player = models.OneToOneField(Player, models.PROTECT, primary_key=True, related_name="+")
    username = models.CharField(max_length=32)
    person = models.CharField(max_length=32, blank=True, help_text="Of the email address and the name together.")

    def __str__(self) -> str:
        return self.username
