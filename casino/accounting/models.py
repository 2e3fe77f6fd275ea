"""What the reports keep beside the ledger: sums that make them quick, and what a day looked like at its close."""

from django.db import models
from django.urls import reverse

from casino.cashier.models import Shift, Tender
from casino.clock.fields import Timestamp
from casino.core.db.frozen.fields_v1 import MoneyField
from casino.core.db.triggers import AppendOnly
from casino.ledger.models import Account, ClosedDay
from casino.players.models import Player
from casino.room.models import LogEntry


class Subtotal(AppendOnly):
    """The subtotal of one page of the journal. No sum ever needs more than a page of lines."""

    number = models.BigIntegerField(primary_key=True, help_text="Of the page's last entry.")
    earliest = models.DateTimeField(help_text="When the page's oldest entry was posted.")
    first_line = models.BigIntegerField(help_text="The lowest id of the page's lines.")
    last_line = models.BigIntegerField(help_text="The highest id of any line so far.")
    totals = models.JSONField(help_text="Since the books began: account kind, entry kind, debits, credits.")

    def __str__(self) -> str:
        return f"Subtotal at entry {self.number}"


class DayClosing(AppendOnly):
    """A closed day's hash, and the settings that its reports and exports go on using."""

    day = models.OneToOneField(ClosedDay, models.PROTECT, primary_key=True, related_name="closing")
    previous = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)
    room_name = models.CharField(max_length=40)
    two_person = models.BooleanField(help_text="Whether the two-person rules were on all day.")
    chart_of_accounts = models.JSONField()

    def __str__(self) -> str:
        return self.hash


class DayRevenue(AppendOnly):
    """What one game at a table, or one tournament, made or cost the house in a day, under that day's name."""

    day = models.ForeignKey(ClosedDay, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20, choices=[(kind, kind) for kind in ("rake", "fees", "overlay")])
    source = models.BigIntegerField(help_text="The id of the table for rake, and otherwise of the tournament.")
    name = models.CharField(max_length=40)
    game = models.CharField(max_length=20)
    chips = models.BigIntegerField()

    KINDS = (Account.Kind.RAKE, Account.Kind.FEES, Account.Kind.OVERLAY)

    class Meta:
        indexes = [models.Index(fields=["source", "day"], name="earnings_by_source")]

    def __str__(self) -> str:
        return f"{self.day_id}: {self.kind} of {self.source}"


class TenderTotal(AppendOnly):
    """One tender of a shift that closed in this day or, with no shift, of the day's receipts outside any drawer."""

    day = models.ForeignKey(ClosedDay, models.PROTECT, related_name="+")
    shift = models.ForeignKey(Shift, models.PROTECT, null=True, related_name="tender_totals")
    tender = models.CharField(max_length=10, choices=Tender)
    receipts = models.PositiveIntegerField()
    taken = MoneyField()
    paid = MoneyField()
    over_short = MoneyField()

    def __str__(self) -> str:
        return f"{self.day_id}: {self.tender} of shift {self.shift_id}"


class LoggedException(AppendOnly):
    """A voided hand, a corrected float or a return to the safe has no entry. This gives it its gaming day."""

    logged = models.OneToOneField(LogEntry, models.PROTECT, primary_key=True, related_name="exception")
    day = models.ForeignKey(ClosedDay, models.PROTECT, related_name="+")

    class Meta:
        db_table = "accounting_void"

    def __str__(self) -> str:
        return f"{self.day_id}: log entry {self.pk}"


class ChartOfAccounts(models.Model):
    """The one row in which the room says what its accounting program calls each account."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    settings = models.JSONField()

    def __str__(self) -> str:
        return "The chart of accounts"


class Exported(models.Model):
    """A file that somebody exported from the page."""

    export = models.CharField(max_length=20)
    since = models.DateField()
    until = models.DateField()
    closed = models.BooleanField(help_text="Whether its last day had closed.")
    names = models.BooleanField(help_text="Whether it used today's names.")
    by = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    at = Timestamp()

    def __str__(self) -> str:
        return f"{self.export}, {self.since} to {self.until}"

    def get_absolute_url(self) -> str:
        query = {"since": str(self.since), "until": str(self.until)} | ({"names": "on"} if self.names else {})
        return reverse("export", args=[self.export], query=query)
