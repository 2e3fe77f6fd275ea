import secrets
from enum import StrEnum, auto
from functools import cached_property

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse

from casino.auditlog.models import LogEntry
from casino.clock.fields import Timestamp
from casino.core import formats
from casino.core.db.repeats import Repeatable
from casino.core.db.triggers import AppendOnly
from casino.core.shown_terms import Terms
from casino.ledger.models import Account
from casino.ledger.services import MAX_AMOUNT
from casino.room.page_urls import FLOOR_PAGE, TABLE_PAGE, address
from gameplay.dealer.terms import needs_accepting, terms_of
from gameplay.engine import LIMITS, MAX_PLAYERS, NO_LIMIT, VARIANTS, Schedule, wording

GAME_NAMES = {code: variant.name for code, variant in VARIANTS.items()}
DEFAULT_GAME = next(iter(VARIANTS))
LIMIT_NAMES = {code: limit.name for code, limit in LIMITS.items()}


def between(least: int, most: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


def schedule_fault(value: object) -> str | None:
    try:
        steps = msgspec.convert(value, Schedule)
    except msgspec.ValidationError:
        return "Give each step of the drop as a number of players and a number of chips."
    counts = [players for players, _ in steps]
    if counts != sorted(set(counts) & set(range(wording.FEWEST, MAX_PLAYERS + 1))):
        return f"The steps of the drop go up from {wording.FEWEST} players to {MAX_PLAYERS}."
    return (
        None
        if all(0 <= chips <= MAX_AMOUNT for _, chips in steps)
        else f"A drop is from 0 to {formats.number(MAX_AMOUNT)} chips."
    )


def new_token() -> str:
    """For a link that cannot be guessed."""
    return secrets.token_urlsafe(16)


class GuestList(models.Model):
    """Who may see a private game. A series' tables and tournaments share its list, and a tournament's tables theirs."""

    token = models.CharField(max_length=40, unique=True)  # of the link by which a member joins it

    def __str__(self) -> str:
        return f"Guest list {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("guest_list", args=[self.pk])


class Guest(models.Model):
    guest_list = models.ForeignKey(GuestList, models.CASCADE, related_name="guests", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="guest_of")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["guest_list", "player"], name="once_on_a_list")]

    def __str__(self) -> str:
        return f"Player {self.player_id}, on list {self.guest_list_id}"


class MayBePrivate(models.Model):
    """`guests.match_setting` gives it a list exactly when it is private."""

    private = models.BooleanField(
        default=False, db_default=False, help_text="Only those whom you invite, or who have its link, can see it."
    )
    guest_list = models.ForeignKey(GuestList, models.PROTECT, null=True, editable=False, related_name="+")

    class Meta:
        abstract = True


class Table(Repeatable, MayBePrivate):
    class Kind(models.TextChoices):
        """Only a cash table's chips are in the books. See `play_chips` for the others'."""

        CASH = "cash"
        TOURNAMENT = "tournament"
        PRACTICE = "practice"

    class Status(models.TextChoices):
        OPEN = "open"
        CLOSING = "closing"  # its last hand is being played
        CLOSED = "closed"
        FROZEN = "frozen"  # it failed a check, and waits for the floor

    class PlayState(StrEnum):
        """The stored status, plus the states in which an open table deals no new hands."""

        OPEN = auto()
        PAUSED = auto()  # by the floor
        DRAINED = auto()  # with the whole room, for maintenance
        CLOSING = auto()
        CLOSED = auto()
        FROZEN = auto()

    DEALING = (Status.OPEN, Status.CLOSING)
    UNCLOSED = (*DEALING, Status.FROZEN)

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.CASH, editable=False)
    name = models.CharField(max_length=40)
    game = models.CharField(max_length=20, choices=GAME_NAMES, default=DEFAULT_GAME)
    seats = models.PositiveSmallIntegerField(default=6, validators=between(3, 8))
    limit = models.CharField(max_length=20, choices=LIMIT_NAMES, default=NO_LIMIT.code, db_default=NO_LIMIT.code)
    ante = models.PositiveIntegerField(default=10, validators=between(1, MAX_AMOUNT))
    min_bet = models.PositiveIntegerField(
        "minimum bet", blank=True, validators=between(1, MAX_AMOUNT), help_text="One ante if left empty."
    )
    big_bet = models.PositiveIntegerField(
        blank=True,
        default=0,
        db_default=0,
        validators=between(0, MAX_AMOUNT),
        help_text="At fixed limit, for after the draw. Two small bets if left empty.",
    )
    min_buy_in = models.PositiveIntegerField(
        "minimum buy-in", blank=True, default=400, validators=between(1, MAX_AMOUNT)
    )
    max_buy_in = models.PositiveIntegerField(
        "maximum buy-in", blank=True, default=2000, validators=between(1, MAX_AMOUNT)
    )
    rake_basis_points = models.PositiveSmallIntegerField("rake", default=0, validators=between(0, 2000))
    rake_cap = models.PositiveIntegerField(
        default=0, validators=between(0, MAX_AMOUNT), help_text="The most chips raked from one hand."
    )
    drops = models.JSONField("drop", blank=True, default=list)  # a `Schedule`
    drop_before_draw = models.PositiveIntegerField(
        "drop before the draw",
        blank=True,
        default=0,
        db_default=0,
        validators=between(0, MAX_AMOUNT),
        help_text="For a hand that ends before the draw.",
    )
    turn_seconds = models.PositiveSmallIntegerField("turn time", default=20, validators=between(1, 300))
    time_bank_seconds = models.PositiveSmallIntegerField(
        "time bank",
        default=30,
        validators=between(0, 600),
        help_text="Used when the turn time runs out. It refills by a second each hand.",
    )
    pause_seconds = models.PositiveSmallIntegerField(
        "showdown pause",
        default=8,
        validators=between(0, 30),
        help_text="How long a showdown stays on the table. Other pauses are half as long.",
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, editable=False)
    frozen_reason = models.CharField(max_length=200, blank=True, editable=False)
    thaws_to = models.CharField(max_length=10, choices=Status, default=Status.OPEN, editable=False)  # while frozen
    paused = models.BooleanField(db_default=False, default=False, editable=False)  # by the floor: no new hand
    resumed_at = models.FloatField(default=0, editable=False)  # a turn that began before this starts again
    rake_account = models.ForeignKey(
        Account, models.PROTECT, null=True, editable=False, related_name="+", db_index=False
    )

    # A tournament's director seats and moves its players, and does so only while the dealer has stopped.
    stop_after = models.BigIntegerField(null=True, editable=False)  # no hand with a higher number is dealt
    stopped_after = models.BigIntegerField(null=True, editable=False)  # this hand, until the director says go on
    needs_director = models.BooleanField(default=False, editable=False)  # it has stopped since the director looked
    notice = models.JSONField(default=dict, editable=False)  # for everyone at the table
    news = models.JSONField(default=list, editable=False)  # [player id, what that player alone is told]

    # Whether anything has changed since its waitlist was served. Empty while it has none.
    waitlist_due = models.BooleanField(null=True, editable=False)

    # Every change to a table or its sittings raises the version, in the same transaction.
    version = models.BigIntegerField(default=0, editable=False)
    # When the dealer is next needed, in seconds since 1970. An index on it would be rewritten by every action.
    due_at = models.FloatField(null=True, editable=False)
    # When the clock next looks at `due_at`, so never after it. An action changes it only to bring it forward.
    look_at = models.FloatField(null=True, editable=False)
    state = models.BinaryField(default=b"", editable=False)  # the dealer's, with every live card

    class Meta:
        indexes = [
            models.Index(fields=["status"], name="tables_by_status"),
            models.Index(fields=["look_at"], condition=Q(look_at__isnull=False), name="tables_to_look_at"),
            models.Index(fields=["id"], condition=Q(needs_director=True), name="tables_calling"),
            models.Index(fields=["id"], condition=Q(waitlist_due=True), name="tables_with_waitlist_due"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return address(TABLE_PAGE, self.pk)

    @property
    def play_state(self) -> PlayState:
        if self.status != self.Status.OPEN:
            return self.PlayState(self.status)
        if self.paused:
            return self.PlayState.PAUSED
        return self.PlayState.DRAINED if self.drained else self.PlayState.OPEN

    @property
    def dealer_paused(self) -> bool:
        """Whether the dealer is told to pause, whatever the status. In a drain, a tournament's director does that."""
        return self.paused or (self.drained and self.kind != self.Kind.TOURNAMENT)

    @cached_property
    def drained(self) -> bool:
        """`selectors.with_drained` saves this query."""
        return Drain.objects.exists()

    @property
    def floor_url(self) -> str:
        return address(FLOOR_PAGE, self.pk)

    @property
    def terms(self) -> Terms:
        """What a player agrees to by playing here."""
        return msgspec.json.decode(msgspec.json.encode(msgspec.structs.asdict(terms_of(self))), type=Terms)

    @property
    def summary(self) -> str:
        """For a notice or a calendar."""
        stakes = wording.stakes(terms_of(self), formats.number).lower()
        return (
            f"{self.get_game_display()}, {stakes}, "
            f"buy-in {formats.number(self.min_buy_in)} to {formats.number(self.max_buy_in)}"
        )

    def clean(self) -> None:
        if fault := schedule_fault(self.drops):
            raise ValidationError({"drops": fault})
        try:
            self._fill_in_usual_amounts()
            stakes = terms_of(self)
        except (TypeError, LookupError, msgspec.ValidationError):
            return  # `clean_fields` names the fault
        errors = {}
        if stakes.betting.fixed_wagers and self.big_bet < self.min_bet:
            errors["big_bet"] = "The big bet cannot be below the small bet."
        if self.min_buy_in < self.ante + self.min_bet:
            errors["min_buy_in"] = (
                f"A buy-in must cover an ante and a minimum bet: {formats.number(self.ante + self.min_bet)}."
            )
        if self.max_buy_in < self.min_buy_in:
            errors["max_buy_in"] = "The maximum buy-in cannot be below the minimum."
        if self.rake_basis_points and not self.rake_cap:
            errors["rake_cap"] = "A rake needs a cap."
        if fault := stakes.drop_fault():
            errors["drops"] = fault
        if errors:
            raise ValidationError(errors)

    def _fill_in_usual_amounts(self) -> None:
        """For those that were left empty. tables/stakes.js shows the same figures as they are typed."""
        limit = LIMITS[self.limit]
        self.min_bet = self.min_bet or self.ante
        self.big_bet = (self.big_bet or min(2 * self.min_bet, MAX_AMOUNT)) if limit.fixed_wagers else 0
        bet = max(self.ante, self.big_bet or self.min_bet)
        least, most = (min(bets * bet, MAX_AMOUNT) for bets in limit.buy_in_bets)
        self.min_buy_in = self.min_buy_in or least
        self.max_buy_in = self.max_buy_in or max(most, self.min_buy_in)
        self.drop_before_draw = self.drop_before_draw or 0


class SittingQuerySet(models.QuerySet["Sitting"]):
    def current(self) -> "SittingQuerySet":
        return self.filter(ended_at=None)

    def exclude_practice(self) -> "SittingQuerySet":
        return self.exclude(table__kind=Table.Kind.PRACTICE)


class Sitting(models.Model):
    """One player's stay in one seat."""

    class Status(models.TextChoices):
        PLAYING = "playing"
        SITTING_OUT = "sitting_out"
        LEAVING = "leaving"  # the dealer stands them up once their hand is over

    table = models.ForeignKey(Table, models.PROTECT, related_name="sittings")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="sittings")
    seat = models.PositiveSmallIntegerField()
    account = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+", db_index=False)
    brought = models.PositiveBigIntegerField(default=0, help_text="With no account: all the chips it was given.")
    stack = models.PositiveBigIntegerField(help_text="As of the last finished hand; once ended, what they left with.")
    status = models.CharField(max_length=12, choices=Status, default=Status.PLAYING)
    sat_out_at = models.FloatField(null=True, help_text="In seconds since 1970, like the dealer's deadlines.")
    busted_at = models.FloatField(null=True, help_text="With no account: when a hand took its last chip.")
    busted_with = models.PositiveBigIntegerField(default=0, help_text="Its stack at the start of that hand.")
    busted_in = models.BigIntegerField(null=True, help_text="In a tournament: that hand's number.")
    busted_by = models.JSONField(null=True, help_text="The players who share the knockout, from the button's left.")
    # A tournament's dealer notes these whenever it stops, so that they go with a player who is moved.
    time_bank = models.FloatField(null=True, help_text="Seconds left. A full bank if empty.")
    timeouts = models.PositiveSmallIntegerField(db_default=0, default=0, help_text="In a row.")
    removed = models.BooleanField(db_default=False, default=False, help_text="The floor has told them to leave.")
    agreed = models.JSONField(null=True, help_text="The terms that they played on, if the table's have changed since.")
    started_at = Timestamp(editable=False)
    ended_at = models.DateTimeField(null=True)

    objects = SittingQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["table"], condition=Q(busted_at__isnull=False, ended_at=None), name="sittings_busted"),
            # Without `ended_at` among the fields, SQLite prefers the foreign keys' indexes and reads past sittings.
            models.Index(fields=["table", "ended_at"], condition=Q(ended_at=None), name="seated_by_table"),
            models.Index(fields=["player", "ended_at"], condition=Q(ended_at=None), name="seated_by_player"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["table", "seat"], condition=Q(ended_at=None), name="one_player_a_seat"),
            models.UniqueConstraint(fields=["table", "player"], condition=Q(ended_at=None), name="one_seat_a_player"),
        ]

    def __str__(self) -> str:
        return f"Table {self.table_id}, seat {self.seat}"

    def must_accept(self, table: Table) -> bool:
        """Whether the dealer will sit them out until they accept their table's terms."""
        return self.agreed is not None and needs_accepting(terms_of(self.agreed), terms_of(table))


class Drain(models.Model):
    """While this one row exists the room is stopping for maintenance: no new hands, seats or starts."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    since = Timestamp(editable=False)
    tournaments = models.JSONField(default=list, help_text="The ids of those that it paused, and will resume.")
    banner_id = models.BigIntegerField(null=True)  # of the chat message that announces it

    def __str__(self) -> str:
        return "The room's drain"


class VoidedHand(AppendOnly):
    """A hand that was called off, and so has no record and no ledger entry."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="voided_hands")
    number = models.PositiveBigIntegerField()
    log_entry = models.OneToOneField(LogEntry, models.PROTECT, related_name="voided_hand")  # who, when and why

    def __str__(self) -> str:
        return f"Table {self.table_id}, hand {self.number}"

    def sittings(self) -> models.QuerySet[Sitting]:
        """Of those who had a seat when it was voided. Nothing else says who was in it."""
        at = self.log_entry.at
        return Sitting.objects.filter(table=self.table_id, started_at__lte=at).exclude(ended_at__lt=at)
