from datetime import datetime
from enum import StrEnum, auto
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from casino.core import formats
from casino.core.db.repeats import Repeatable
from casino.core.errors import Refused
from casino.ledger.services import MAX_AMOUNT
from casino.players.models import Player
from gameplay.engine import LIMITS, NO_LIMIT
from tables.attendance.models import Occasion
from tables.missed_starts import MISSED
from tables.models import DEFAULT_GAME, GAME_NAMES, LIMIT_NAMES, MayBePrivate, Table, between

from ..rules import levels as structures
from ..rules import prizes as payouts
from ..rules.levels import Level
from .seasons import Season
from .structures import Structure

MIN_ENTRIES, MAX_ENTRIES = 3, 10_000
MAX_STACK = 1_000_000


def _count(name: str | None = None, most: int = MAX_AMOUNT, **options: Any) -> "models.PositiveIntegerField[int, int]":
    options = {"default": 0, "validators": between(0, most), **options}
    return models.PositiveIntegerField(name, null=False, **options)


class Tournament(Repeatable, Occasion, MayBePrivate):
    """Its editable fields are its settings. Whoever changes it, or anything of it, first locks this row."""

    noun = "tournament"

    class Status(models.TextChoices):
        REGISTERING = "registering"
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"
        CANCELED = "cancelled"  # as it is stored and sent

    class PlayState(StrEnum):
        """The stored status, plus states for late registration and a failed check."""

        REGISTERING = auto()
        LATE_REGISTRATION = "late registration"  # running, with room for more
        RUNNING = auto()
        PAUSED = auto()  # by the floor
        STOPPED = auto()  # it failed a check, and waits for the floor
        FINISHED = auto()
        CANCELED = auto()

    class CalledOff(models.TextChoices):
        """Why the clock canceled it."""

        LATE = "late", MISSED
        SHORT = "short", "Too few players registered."

    UNDER_WAY = (Status.RUNNING, Status.PAUSED)
    OVER = (Status.FINISHED, Status.CANCELED)

    name = models.CharField(max_length=40)
    game = models.CharField(max_length=20, choices=GAME_NAMES, default=DEFAULT_GAME)
    limit = models.CharField(max_length=20, choices=LIMIT_NAMES, default=NO_LIMIT.code, db_default=NO_LIMIT.code)
    structure = models.ForeignKey(Structure, models.PROTECT, related_name="+", db_index=False)
    starts_at = models.DateTimeField(
        "start", null=True, blank=True, help_text="Leave it empty for a sit-and-go, which starts when it is full."
    )
    seats = models.PositiveSmallIntegerField("seats at a table", default=8, validators=between(3, 8))
    starting_stack = _count(default=5000, validators=between(1, MAX_STACK))
    buy_in = _count("buy-in", help_text="Goes into the prize pool. 0 makes a freeroll.")
    fee = _count(help_text="Goes to the house, on top of the buy-in.")
    bounty = _count(db_default=0, help_text="On top of the buy-in. It goes to whoever knocks the player out.")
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
    edited = models.JSONField(default=list, editable=False)  # settings changed on its own page, which a series leaves
    revision = models.PositiveIntegerField(default=0, editable=False)  # rises as it is changed, canceled or reopened
    status = models.CharField(max_length=12, choices=Status, default=Status.REGISTERING, editable=False)
    stop_reason = models.CharField(max_length=200, blank=True, editable=False)  # the check that it failed
    called_off = models.CharField(max_length=10, choices=CalledOff, blank=True, editable=False)
    clock_token = models.CharField(max_length=40, blank=True, db_default="", editable=False)  # of the TV's link
    started_at = models.DateTimeField(null=True, editable=False)
    ended_at = models.DateTimeField(null=True, editable=False)

    season = models.ForeignKey(Season, models.PROTECT, null=True, editable=False, related_name="events")
    to_fund = models.PositiveIntegerField(default=0, db_default=0, editable=False)  # of each entry's buy-in
    final_of = models.ForeignKey(Season, models.PROTECT, null=True, editable=False, related_name="finals")
    from_fund = models.PositiveBigIntegerField(default=0, db_default=0, editable=False)  # for a final's pool
    qualifiers = models.ManyToManyField(Player, editable=False, related_name="+")  # who may enter a final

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
            models.Index(fields=["status", "due_at"], name="tournaments_due"),
            models.Index(fields=["status", "lost_seconds"], name="tournaments_owed_time"),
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
        if self.bounty and not self.buy_in:
            errors["bounty"] = "A freeroll has no bounty."
        if self.private and (self.season_id or self.final_of_id):
            errors["private"] = "A season's tournament cannot be private."
        if self.rebuys and not self.rebuy_chips:
            errors["rebuy_chips"] = "Say how many chips a rebuy gives."
        if self.add_on_price and not self.add_on_chips:
            errors["add_on_chips"] = "Say how many chips the add-on gives."
        if not self.late_levels and (self.re_entries or self.rebuys or self.add_on_chips):
            errors["late_levels"] = "Re-entries, rebuys and an add-on need at least one level of late registration."
        if self.rows and self.starting_stack < (least := self.levels[0].ante + self.levels[0].min_bet):
            errors["starting_stack"] = (
                f"The starting stack must cover an ante and a minimum bet: {formats.number(least)}."
            )
        if problem := payouts.problem(self.shares):
            errors["shares"] = problem
        if errors:
            raise ValidationError(errors)

    @property
    def play_state(self) -> PlayState:
        if self.is_stopped and self.status not in self.OVER:
            return self.PlayState.STOPPED
        if self.status == self.Status.RUNNING and self.registration_open and self.entry_count < self.max_entries:
            return self.PlayState.LATE_REGISTRATION
        return self.PlayState[self.Status(self.status).name]

    @property
    def is_stopped(self) -> bool:
        """Whether it has failed a check. If it is already over, only its payouts wait for the floor."""
        return bool(self.stop_reason)

    @property
    def can_resume(self) -> bool:
        return self.is_stopped or self.status == self.Status.PAUSED

    @property
    def why_no_answers(self) -> str:
        if self.status != self.Status.REGISTERING:
            return f"This tournament {'has already started' if self.started_at else 'is canceled'}."
        return "" if self.starts_at else "This tournament starts when it is full. Register on its own page."

    @property
    def least_and_most(self) -> tuple[int, int]:
        return self.min_entries, self.max_entries

    @property
    def is_full(self) -> bool:
        return self.entry_count >= self.max_entries

    def players_in(self) -> models.QuerySet[Player]:
        return Player.objects.filter(pk__in=self.entries.filter(status="waiting").values("player"))

    def invited(self) -> models.QuerySet[Player]:
        people = super().invited().exclude(pk__in=self.entries.filter(removed=True).values("player"))
        return people.filter(pk__in=self._qualifier_ids) if self.final_of_id else people

    def require_not_over(self) -> None:
        if self.status in self.OVER:
            raise Refused(
                f"This tournament has {'finished' if self.status == self.Status.FINISHED else 'been canceled'}."
            )

    @property
    def levels(self) -> list[Level]:
        return [Level(*row).at(LIMITS[self.limit]) for row in self.rows]

    @property
    def stakes(self) -> Level:
        return structures.level_at(self.levels, self.level)

    @property
    def table_stakes(self) -> dict[str, int]:
        """As its tables' rows have them."""
        level = self.stakes
        return {"ante": level.ante, "min_bet": level.min_bet, "big_bet": level.big_bet}

    @property
    def game_in_words(self) -> str:
        """No limit goes without saying."""
        limit = "" if self.limit == NO_LIMIT.code else f", {self.get_limit_display().lower()}"
        return f"{self.get_game_display()}{limit}"

    @property
    def next_stakes(self) -> Level:
        return structures.level_at(self.levels, self.level + 1)

    @property
    def clock_ends(self) -> float | None:
        """When this level or break ends, unless the clock is stopped at `seconds_left`."""
        return None if self.running_since is None else self.running_since + self.seconds_left

    @property
    def next_break(self) -> tuple[int, float | None] | None:
        """The level that it follows, and when it begins if the clock is running."""
        first, ends = self.level + self.on_break, self.clock_ends
        for number, level in enumerate(self.levels[first - 1 :], first):
            ends = ends and ends + level.seconds * (number > self.level)
            if level.break_seconds:
                return number, ends
        return None

    @property
    def registration_open(self) -> bool:
        return self.final_prizes is None and self.status not in self.OVER

    @property
    def add_on_open(self) -> bool:
        late = self.status in self.UNDER_WAY and self.registration_open
        return late and self.add_on_chips > 0 and self.level == self.late_levels

    @property
    def entry_cost(self) -> int:
        return self.buy_in + self.bounty + self.fee

    def set_part_for_fund(self) -> None:
        self.to_fund = min(self.season.to_fund, self.buy_in) if self.season else 0

    @property
    def fund_transfer(self) -> int:
        """What the pool gets from a season's fund when registration closes. It is negative where the pool gives."""
        return self.from_fund - self.to_fund * self.entry_count

    @property
    def overlay(self) -> int:
        return max(self.guarantee - self.collected - self.fund_transfer, 0)

    @property
    def pool(self) -> int:
        return self.collected + self.fund_transfer + self.overlay

    @cached_property
    def _qualifier_ids(self) -> set[int]:
        return set(self.qualifiers.values_list("pk", flat=True))

    def is_open_to(self, player_id: int) -> bool:
        return not self.final_of_id or player_id in self._qualifier_ids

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
