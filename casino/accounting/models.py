"""The rollup's sums, each closed day's figures, and the exports' settings and history."""

from django.db import models
from django.urls import reverse

from casino.auditlog.models import LogEntry
from casino.cashier.models import Shift, Tender
from casino.clock.fields import Timestamp
from casino.core.db.frozen.fields_v1 import MoneyField
from casino.core.db.triggers import AppendOnly
from casino.ledger.models import Account, ClosedDay
from casino.players.models import Player

WHOLE_ROOM = 0  # in place of a table's id


class RollupPosition(models.Model):
    """The one row that says how far the rollup has read the journal."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    number = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Rolled up to entry {self.number}"


class Subtotal(AppendOnly):
    """The journal's totals at the end of a page. A page ends every few hundred entries, and with each day."""

    number = models.BigIntegerField(primary_key=True, help_text="Of the page's last entry.")
    earliest = models.DateTimeField(help_text="When the page's oldest entry was posted.")
    first_line = models.BigIntegerField(help_text="The lowest id of the page's lines.")
    last_line = models.BigIntegerField(help_text="The highest id of any line so far.")
    totals = models.JSONField(help_text="Since the books began: account kind, entry kind, debits, credits.")

    def __str__(self) -> str:
        return f"Subtotal at entry {self.number}"


class DailyStats(models.Model):
    """A gaming day's cash hands, at one table or in the whole room."""

    table_id = models.BigIntegerField()
    day = models.DateField(db_index=True)
    hands = models.BigIntegerField()
    players = models.IntegerField(db_default=0)
    antes = models.BigIntegerField()
    rake = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table_id", "day"], name="one_tally_a_day")]

    def __str__(self) -> str:
        return f"{self.day}, table {self.table_id}"


class Attendance(models.Model):
    """Who was dealt in. Players do not add up over days or tables, so they are counted from this."""

    table_id = models.BigIntegerField()
    day = models.DateField()
    player_id = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table_id", "day", "player_id"], name="one_attendance_a_day")]

    def __str__(self) -> str:
        return f"{self.day}, table {self.table_id}, player {self.player_id}"


class ChipFlow(models.Model):
    """What one player lost to another in a gaming day. It is kept only while a flag could rest on it."""

    giver_id = models.BigIntegerField()
    taker_id = models.BigIntegerField()
    day = models.DateField(db_index=True)
    hands = models.IntegerField()
    chips = models.FloatField()
    antes = models.FloatField(help_text="The same chips, counted in each hand's antes.")
    largest = models.FloatField(help_text="The most antes in one hand.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["giver_id", "taker_id", "day"], name="one_flow_a_day")]

    def __str__(self) -> str:
        return f"{self.day}, player {self.giver_id} to {self.taker_id}"


class DayClosing(AppendOnly):
    """A closed day's hash, and the settings that its reports and exports go on using."""

    day = models.OneToOneField(ClosedDay, models.PROTECT, primary_key=True, related_name="closing")
    previous = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)
    room_name = models.CharField(max_length=40)
    two_person = models.BooleanField(help_text="Whether the two-person rules were on all day.")
    chart_of_accounts = models.JSONField()


class DayMovement(AppendOnly):
    """What one kind of entry did to one account in a closed day."""

    day = models.ForeignKey(ClosedDay, models.PROTECT, related_name="movements")
    account = models.ForeignKey(Account, models.PROTECT, related_name="movements", db_index=False)
    entry_kind = models.CharField(max_length=20)
    amount = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["account", "day"], name="movements_by_account")]


class DayRevenue(AppendOnly):
    """What one game and stakes at a table, or one tournament, made or cost in a day, under that day's name."""

    day = models.ForeignKey(ClosedDay, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20, choices=[(kind, kind) for kind in ("rake", "fees", "overlay")])
    source = models.BigIntegerField(help_text="The id of the table for rake, and otherwise of the tournament.")
    name = models.CharField(max_length=40)
    game = models.CharField(max_length=20)
    played_for = models.JSONField(default=dict, help_text="The fields of a PlayedFor. Empty in days closed by 0.1.0.")
    chips = models.BigIntegerField()
    drop = models.BigIntegerField(db_default=0, default=0, help_text="How many of the chips were a drop.")

    KINDS = (Account.Kind.RAKE, Account.Kind.FEES, Account.Kind.OVERLAY)

    class Meta:
        indexes = [models.Index(fields=["source", "day"], name="earnings_by_source")]


class TenderTotal(AppendOnly):
    """One tender of a day's receipts, on one line of the cash report. `taken` and `paid` are net of reversals."""

    class Line(models.TextChoices):
        SHIFT = "shift", "Shift"  # that had closed by the day's end
        OPEN_SHIFTS = "open_shifts", "In open shifts"  # their cash is in one row, which names no shift
        REVERSALS = "reversals", "Reversals for closed shifts"
        NO_SHIFT = "no_shift", "Outside a shift"

    FIGURES = ("receipts", "taken", "paid", "taken_reversed", "paid_reversed", "over_short", "earlier")

    day = models.ForeignKey(ClosedDay, models.PROTECT, related_name="+")
    line = models.CharField(max_length=20, choices=Line)
    shift = models.ForeignKey(Shift, models.PROTECT, null=True, related_name="tender_totals")
    tender = models.CharField(max_length=10, choices=Tender)
    receipts = models.PositiveIntegerField()
    taken = MoneyField()
    paid = MoneyField()
    taken_reversed = MoneyField()
    paid_reversed = MoneyField()
    over_short = MoneyField()
    earlier = MoneyField()  # on the day that a shift closes: its net on the days before

    @property
    def place(self) -> int:
        """Its order in its day: by shift, then the other lines, and within each by tender."""
        group = self.shift_id or 10**12 + self.Line.values.index(self.line)
        return group * len(Tender) + sorted(Tender.values).index(self.tender)


class LoggedException(AppendOnly):
    """A voided hand, a corrected float or a return to the safe has no entry. This gives it its gaming day."""

    logged = models.OneToOneField(LogEntry, models.PROTECT, primary_key=True, related_name="exception")
    day = models.ForeignKey(ClosedDay, models.PROTECT, related_name="+")

    class Meta:
        db_table = "accounting_void"


class ChartOfAccounts(models.Model):
    """The one row that says what the room's accounting program calls each account."""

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
