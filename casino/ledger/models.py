"""The books. `services.post` is the one way to write them, and triggers (migration 0002) enforce their rules."""

from django.conf import settings
from django.db import models
from django.db.models.functions import Now

from casino.core.db.triggers import AppendOnly


class Account(models.Model):
    """A positive balance is chips held: by a player, or by the house as its take. The cage and markers are negative."""

    class Kind(models.TextChoices):
        CAGE = "cage"
        WALLET = "wallet"
        STACK = "stack"  # one player's chips at one table
        RAKE = "rake"  # one for each table, so that tables never queue for a row
        HOLD = "hold", "Pending cash-outs"  # one for each player
        PROMOTIONS = "promotions"
        ADJUSTMENTS = "adjustments"
        OVER_SHORT = "over_short", "Cash over and short"
        OPENING = "opening", "Opening balances"
        PRIZE_POOL = "prize_pool"  # one of each of these three for each tournament
        FEES = "fees"
        OVERLAY = "overlay"  # negative: what the house added to meet a guarantee
        MARKER = "marker"  # negative: what one player owes the room
        BAD_DEBTS = "bad_debts", "Markers written off"
        BOUNTIES = "bounties"  # one for each tournament that has them
        SEASON_FUND = "season_fund"  # one for each season that has one
        COMPENSATION = "compensation"  # negative: what rulings on disputes have paid

    code = models.CharField(max_length=60, unique=True)
    kind = models.CharField(max_length=20, choices=Kind)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="accounts")
    # Plain ids, since tables and tournaments are built on the ledger.
    table_id = models.BigIntegerField(null=True, db_index=True)
    tournament_id = models.BigIntegerField(null=True, db_index=True)
    may_overdraw = models.BooleanField(default=False)
    balance = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(balance__gte=0) | models.Q(may_overdraw=True, player=None) | models.Q(kind="marker"),
                name="no_overdraft",
            ),
            models.CheckConstraint(
                condition=models.Q(balance__lte=0) | ~models.Q(kind="marker"), name="no_overpayment"
            ),
        ]

    def __str__(self) -> str:
        return self.code


class Entry(models.Model):
    """Written after its lines, which it seals: they must add up to zero, and no more can follow."""

    class Kind(models.TextChoices):
        SALE = "sale", "Chips bought"
        BUY_IN = "buy_in", "Buy-in"
        TOP_UP = "top_up", "Top-up"
        CASH_OUT = "cash_out", "Left the table"
        HAND = "hand", "Hand"
        REDEMPTION = "redemption", "Chips cashed out"
        HOLD = "hold", "Cash-out requested"
        RELEASE = "release", "Cash-out returned"
        PROMOTION = "promotion", "Promotion"
        ADJUSTMENT = "adjustment", "Adjustment"
        REVERSAL = "reversal", "Reversal"
        OVER_SHORT = "over_short", "Cash over or short"
        OPENING = "opening", "Opening balance"
        ENTRY = "entry", "Tournament entry"
        REBUY = "rebuy", "Rebuy"
        ADD_ON = "add_on", "Add-on"
        OVERLAY = "overlay", "Overlay"
        PRIZE = "prize", "Prize"
        REFUND = "refund", "Tournament refund"
        MARKER = "marker", "Drawn on a marker"
        REPAYMENT = "repayment", "Marker paid with chips"
        COLLECTION = "collection", "Marker paid with money"
        WRITE_OFF = "write_off", "Marker written off"
        SET_OFF = "set_off", "Set against a marker"  # for many players at once, when the room settles up
        SETTLEMENT = "settlement", "Settling-up payment"
        BOUNTY = "bounty", "Bounty won"
        FUND = "fund", "To or from a season's fund"
        SEASON_PRIZE = "season_prize", "Season prize"
        COMPENSATION = "compensation", "Compensation"

    key = models.CharField(max_length=120, help_text="Chosen by the caller, so that a retry has no second effect.")
    kind = models.CharField(max_length=20, choices=Kind)
    posted_at = models.DateTimeField(db_default=Now())
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False)
    memo = models.CharField(max_length=200, blank=True)
    # The table and the tournament are those of its accounts.
    table_id = models.BigIntegerField(null=True)
    hand_number = models.BigIntegerField(null=True)
    tournament_id = models.BigIntegerField(null=True)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["key"], name="one_effect_per_key")]
        # Hands are left out of these: they are most of the journal, so they are quick to find anyway.
        indexes = [
            models.Index(fields=["kind", "id"], condition=~models.Q(kind="hand"), name="entries_by_kind"),
            models.Index(fields=["posted_at"], condition=~models.Q(kind="hand"), name="entries_by_time"),
        ]

    def __str__(self) -> str:
        return self.key


class Line(models.Model):
    class Purpose(models.TextChoices):
        TRANSFER = "transfer"
        ANTE = "ante"
        PLAY = "play"  # a hand's winnings less its bets
        RAKE = "rake"

    entry = models.ForeignKey(
        Entry, models.PROTECT, to_field="key", db_column="entry_key", related_name="lines", db_index=False
    )
    account = models.ForeignKey(Account, models.PROTECT, related_name="lines", db_index=False)
    purpose = models.CharField(max_length=20, choices=Purpose)
    amount = models.BigIntegerField()
    balance = models.BigIntegerField(help_text="The account's balance after this line.")

    class Meta:
        indexes = [
            models.Index(fields=["entry"], name="lines_by_entry"),
            models.Index(fields=["account", "id"], name="lines_by_account"),
        ]

    def __str__(self) -> str:
        return f"{self.entry_id}: {self.amount:+}"


class HeldChips(models.Model):
    """Chips that stay in a wallet, and that no entry may take from it."""

    key = models.CharField(max_length=120, unique=True, help_text="Of the entry that they are kept for.")
    account = models.ForeignKey(Account, models.PROTECT, related_name="held_chips")
    chips = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return self.key


class JournalPosition(AppendOnly):
    """A committed entry's place in the journal: a number with no gaps, and its gaming day. `journal` writes it."""

    number = models.BigIntegerField(primary_key=True)
    entry = models.OneToOneField(Entry, models.PROTECT, related_name="position")
    day = models.DateField()
    settled_id = models.BigIntegerField(help_text="No entry with an id up to this one comes later in the journal.")


class ClosedDay(AppendOnly):
    """Its entries are numbered from `first_number` to `last_number`, which is one less on a day without any."""

    date = models.DateField(primary_key=True)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    closed_at = models.DateTimeField()
    time_zone = models.CharField(max_length=64)
    first_number = models.BigIntegerField()
    last_number = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Gaming day {self.date}"

    @property
    def entry_count(self) -> int:
        return self.last_number - self.first_number + 1
