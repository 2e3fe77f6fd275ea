from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.urls import reverse

from casino.ledger.services import MAX_AMOUNT
from tables.models import Sitting, Table, between

from . import levels as structures
from . import prizes as payouts
from .levels import Level

MIN_ENTRIES, MAX_ENTRIES = 3, 10_000
MAX_STACK = 1_000_000


def _count(name: str | None = None, most: int = MAX_AMOUNT, **options: Any) -> "models.PositiveIntegerField[int, int]":
    options = {"default": 0, "validators": between(0, most), **options}
    return models.PositiveIntegerField(name, null=False, **options)


def _whole_numbers(values: object) -> bool:
    return isinstance(values, list | tuple) and all(type(value) is int for value in values)


class Structure(models.Model):
    """A tournament takes a copy of the levels, so that changing them here never changes one that is published."""

    name = models.CharField(max_length=40, unique=True, error_messages={"unique": "A structure has that name."})
    rows = models.JSONField("levels", blank=True, help_text="For each level: ante, minimum bet, seconds, break.")

    def __str__(self) -> str:
        return self.name

    @property
    def levels(self) -> list[Level]:
        return [Level(*row) for row in self.rows]

    def clean(self) -> None:
        if not isinstance(self.rows, list) or not all(_whole_numbers(row) and len(row) in (3, 4) for row in self.rows):
            raise ValidationError({"rows": "Each level is an ante, a minimum bet and a length, in whole numbers."})
        if faults := structures.faults(self.levels):
            raise ValidationError({"rows": faults})


class Tournament(models.Model):
    """Its editable fields are its settings. Whoever changes it, or anything of it, first locks this row."""

    class Status(models.TextChoices):
        REGISTERING = "registering"
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    UNDER_WAY = (Status.RUNNING, Status.PAUSED)
    OVER = (Status.FINISHED, Status.CANCELLED)

    name = models.CharField(max_length=40)
    game = models.CharField(max_length=20, choices=Table.Game, default=Table.Game.CALIFORNIA)
    structure = models.ForeignKey(Structure, models.PROTECT, related_name="+", db_index=False)
    starts_at = models.DateTimeField(
        "start", null=True, blank=True, help_text="Leave it empty for a sit-and-go, which starts when it is full."
    )
    seats = models.PositiveSmallIntegerField("seats at a table", default=8, validators=between(3, 8))
    starting_stack = _count(default=5000, validators=between(1, MAX_STACK))
    buy_in = _count("buy-in", help_text="Goes into the prize pool. 0 makes a freeroll.")
    fee = _count(help_text="Goes to the house, on top of the buy-in.")
    guarantee = _count(help_text="The house makes the prize pool up to this.")
    min_entries = _count("minimum entries", default=MIN_ENTRIES, validators=between(MIN_ENTRIES, MAX_ENTRIES))
    max_entries = _count(
        "maximum entries", default=200, validators=between(MIN_ENTRIES, MAX_ENTRIES), help_text="Re-entries count."
    )
    late_levels = _count(
        "late registration",
        structures.MAX_LEVELS,
        help_text="Registration, re-entry and rebuys stay open for this many levels, and the break after them.",
    )
    re_entries = _count("re-entries", 100, help_text="For each player.")
    rebuys = _count(most=100, help_text="For each entry, with the starting stack or less.")
    rebuy_price = _count()
    rebuy_chips = _count(most=MAX_STACK)
    add_on_price = _count("add-on price")
    add_on_chips = _count("add-on chips", MAX_STACK, help_text="Sold once, in the last level of late registration.")
    shares = models.JSONField(
        "payouts", default=list, blank=True, help_text="Each place's share. Leave it empty to pay by field size."
    )  # in basis points
    turn_seconds = models.PositiveSmallIntegerField("turn time", default=20, validators=between(1, 300))
    time_bank_seconds = models.PositiveSmallIntegerField("time bank", default=30, validators=between(0, 600))
    pause_seconds = models.PositiveSmallIntegerField("showdown pause", default=6, validators=between(0, 30))

    rows = models.JSONField(default=list, editable=False)  # the structure's, when this was published
    status = models.CharField(max_length=12, choices=Status, default=Status.REGISTERING, editable=False)
    fault = models.CharField(max_length=200, blank=True, editable=False)  # a failed check: it waits for the floor
    started_at = models.DateTimeField(null=True, editable=False)
    ended_at = models.DateTimeField(null=True, editable=False)

    entry_count = models.PositiveIntegerField(default=0, editable=False)  # without those withdrawn
    remaining = models.PositiveIntegerField(default=0, editable=False)  # seated, and not yet placed
    chips = models.PositiveBigIntegerField(default=0, editable=False)  # in play
    collected = models.PositiveBigIntegerField(default=0, editable=False)  # for the pool, from the players
    final_prizes = models.JSONField(null=True, editable=False)  # once registration has closed
    hand_for_hand = models.BooleanField(default=False, editable=False)

    # The clock, in seconds since 1970 like the dealer's. Only the director starts it.
    level = models.PositiveIntegerField(default=1, editable=False)
    on_break = models.BooleanField(default=False, editable=False)  # after `level`
    seconds_left = models.FloatField(default=0, editable=False)  # when it was last started or stopped
    running_since = models.FloatField(null=True, editable=False)
    lost_seconds = models.FloatField(default=0, editable=False)  # how much of the room's lost time it has had back
    due_at = models.FloatField(null=True, editable=False)  # when the director is next needed
    notice = models.JSONField(default=dict, editable=False)  # what its tables were last told

    class Meta:
        indexes = [
            models.Index(fields=["status", "starts_at"], name="tournaments_by_status"),
            models.Index(fields=["ended_at"], name="tournaments_by_end"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.pk])

    def clean(self) -> None:
        errors = {}
        if self.max_entries < self.min_entries:
            errors["max_entries"] = "The maximum cannot be below the minimum."
        if self.fee and not self.buy_in:
            errors["fee"] = "A freeroll has no fee."
        if self.rebuys and not self.rebuy_chips:
            errors["rebuy_chips"] = "Say how many chips a rebuy gives."
        if self.add_on_price and not self.add_on_chips:
            errors["add_on_chips"] = "Say how many chips the add-on gives."
        if not self.late_levels and (self.re_entries or self.rebuys or self.add_on_chips):
            errors["late_levels"] = "Re-entries, rebuys and an add-on need at least one level of late registration."
        if self.rows and self.starting_stack < (least := self.levels[0].ante + self.levels[0].min_bet):
            errors["starting_stack"] = f"The starting stack must cover an ante and a minimum bet: {least:,}."
        if not _whole_numbers(self.shares):
            errors["shares"] = "Give each place's share in hundredths of a percent."
        elif self.shares and (fault := payouts.fault(self.shares)):
            errors["shares"] = fault
        if errors:
            raise ValidationError(errors)

    @property
    def levels(self) -> list[Level]:
        return [Level(*row) for row in self.rows]

    @property
    def stakes(self) -> Level:
        return structures.level_at(self.levels, self.level)

    @property
    def next_stakes(self) -> Level:
        return structures.level_at(self.levels, self.level + 1)

    @property
    def clock_ends(self) -> float | None:
        """When this level or break ends, unless the clock is stopped at `seconds_left`."""
        return None if self.running_since is None else self.running_since + self.seconds_left

    @property
    def registration_open(self) -> bool:
        return self.final_prizes is None and self.status not in self.OVER

    @property
    def add_on_open(self) -> bool:
        late = self.status in self.UNDER_WAY and self.registration_open
        return late and self.add_on_chips > 0 and self.level == self.late_levels

    @property
    def pool(self) -> int:
        return max(self.collected, self.guarantee)

    @property
    def prizes(self) -> list[int]:
        """First place first: as they stand, until registration closes."""
        if self.final_prizes is not None:
            return list(self.final_prizes)
        return payouts.prize_list(self.pool, max(self.entry_count, MIN_ENTRIES), self.shares)

    def estimate_seconds(self, entries: int) -> int:
        return structures.estimate_seconds(self.levels, starting_stack=self.starting_stack, entries=entries)

    def starts_by(self, now: datetime) -> bool:
        return self.starts_at <= now if self.starts_at else self.entry_count >= self.max_entries


class TournamentTable(models.Model):
    table = models.OneToOneField(Table, models.PROTECT, primary_key=True, related_name="in_tournament")
    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="tables", db_index=False)
    number = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "number"], name="one_table_a_number")]

    def __str__(self) -> str:
        return f"Table {self.number}"


class Entry(models.Model):
    """One life in a tournament. A re-entry is another."""

    class Status(models.TextChoices):
        WAITING = "waiting"  # for the start, or for a moment after a late registration
        PLAYING = "playing"  # seated; it has its place a little before it leaves the seat
        OUT = "out"  # the winner too
        WITHDRAWN = "withdrawn"  # before it was seated, with a full refund

    LIVE = (Status.WAITING, Status.PLAYING)

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="entries", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="tournament_entries")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    sitting = models.OneToOneField(Sitting, models.PROTECT, null=True, related_name="entry")  # its latest
    moves = models.PositiveIntegerField(default=0)
    rebuys = models.PositiveIntegerField(default=0)
    rebuy_by = models.FloatField(null=True)  # with no chips left: when the table stops waiting
    added_on = models.BooleanField(default=False)
    removed = models.BooleanField(default=False)  # by the floor
    place = models.PositiveIntegerField(null=True)  # shared in a tie; each late entry pushes it down by one
    prize = models.PositiveBigIntegerField(null=True)  # once it is decided; no paid place is null, too
    entered_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "entries"
        indexes = [
            models.Index(fields=["tournament", "status"], name="entries_by_status"),
            models.Index(fields=["tournament", "place"], name="entries_by_place"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["player", "tournament"],
                condition=Q(status__in=["waiting", "playing"]),
                name="one_life_at_a_time",
            )
        ]

    def __str__(self) -> str:
        return f"Entry {self.pk}"


class Purchase(models.Model):
    """What an entry paid for its chips, if only nothing."""

    class Kind(models.TextChoices):
        ENTRY = "entry"
        REBUY = "rebuy"
        ADD_ON = "add_on", "Add-on"

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="purchases")
    kind = models.CharField(max_length=10, choices=Kind)
    key = models.CharField(max_length=120, unique=True)  # of the request, and of its entry in the ledger
    price = models.PositiveIntegerField()  # for the pool
    fee = models.PositiveIntegerField()
    chips = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.key


class Payout(models.Model):
    """Chips owed to a player: written when that is decided, and paid by a task."""

    class Kind(models.TextChoices):
        PRIZE = "prize"
        REFUND = "refund"  # a withdrawal, or a share of a cancelled tournament

    entry = models.OneToOneField(Entry, models.PROTECT, related_name="payout")
    kind = models.CharField(max_length=10, choices=Kind)
    amount = models.PositiveBigIntegerField()  # from the pool
    fee = models.PositiveIntegerField(default=0)  # given back besides
    due_at = models.DateTimeField(auto_now_add=True)
    paid_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=Q(paid_at=None), name="payouts_due")]

    def __str__(self) -> str:
        return self.key

    @property
    def key(self) -> str:
        return f"payout:{self.entry_id}"


class Deal(models.Model):
    """A proposal to divide the prizes. Its figures come once the hand in progress is over."""

    class Method(models.TextChoices):
        ICM = "icm", "By ICM"
        CHIPS = "chips", "By chips"
        EQUAL = "equal", "Equally"

    class Status(models.TextChoices):
        OPEN = "open"
        AGREED = "agreed"
        DECLINED = "declined"
        LAPSED = "lapsed"

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="deals")
    proposer = models.ForeignKey(Entry, models.PROTECT, related_name="+", db_index=False)
    level = models.PositiveIntegerField()
    method = models.CharField(max_length=10, choices=Method)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    shares = models.JSONField(default=list)  # [entry id, stack, prize], the chip leader first
    accepted = models.JSONField(default=list)  # entry ids
    expires_at = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament"], condition=Q(status="open"), name="one_deal_at_a_time")
        ]

    def __str__(self) -> str:
        return f"Deal {self.pk}"
