from collections.abc import Iterator
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.core.validators import RegexValidator
from django.db import models, transaction
from django.db.models import Count, Exists, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce, Upper

from casino.clock import room_time
from casino.clock.fields import Timestamp
from casino.clock.retries import Retried
from casino.core import formats
from casino.core.db.frozen.fields_v1 import time_zones
from casino.core.db.repeats import Repeatable
from casino.room.models import Room

from .roles import CAPABILITIES, Can, Role

# ASCII, so that no name can pass for another and both databases fold its case alike.
USERNAME_VALIDATORS = [
    RegexValidator(
        r"\A[A-Za-z0-9][A-Za-z0-9_.-]*\Z",
        "Use the letters A to Z and digits. After the first you may also use . _ and -",
    )
]


class SameInCapitals(models.Lookup):
    """`iexact` for usernames. On SQLite Django's own is a LIKE, which cannot use the index `one_player_a_name`."""

    lookup_name = "iexact"

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, own = self.process_lhs(compiler, connection)
        value, given = self.process_rhs(compiler, connection)
        return f"UPPER({column}) = UPPER({value})", (*own, *given)


class PlayerManager(BaseUserManager["Player"]):
    def create_user(self, username: str, email: str = "", password: str | None = None, **fields: Any) -> "Player":
        return self.create(username=username, email=email, password=make_password(password), **fields)

    @transaction.atomic
    def create_superuser(self, username: str, email: str = "", password: str | None = None) -> "Player":
        """For the `createsuperuser` command."""
        return self.create_user(username, email, password, role=Role.MANAGER)

    def people(self) -> "models.QuerySet[Player]":
        """Everyone but the house's bots and the closed accounts."""
        return self.filter(Q(is_bot=False) | Q(invitation__isnull=False)).exclude(status=Player.Status.CLOSED)

    def staff(self) -> "models.QuerySet[Player]":
        """Start from this to find people by role: SQLite uses their index only if the query has its very condition."""
        return self.exclude(role="")

    def closed_ids(self) -> set[int]:
        return set(self.filter(status=Player.Status.CLOSED).values_list("pk", flat=True))

    def without_password(self) -> "models.QuerySet[Player]":
        """Those who may be sent a link to choose their first."""
        unusable = Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)
        return self.filter(unusable, status=Player.Status.ACTIVE, role="", is_bot=False)

    def restricted(self, now: datetime | None = None) -> "models.QuerySet[Player]":
        """Those for whom `Player.play_restriction` has a reason."""
        now = now or room_time.certain()
        return self.filter(~Q(status=Player.Status.ACTIVE) | Q(break_until__gt=now) | Q(excluded_until__gt=now))

    def is_restricted(self, column: str = "player", now: datetime | None = None) -> Exists:
        """A filter for rows that name a player. It reads only those players, where `restricted` reads everyone."""
        return Exists(self.restricted(now).filter(pk=OuterRef(column)))


class Player(AbstractBaseUser):
    """Anyone with an account. Staff are those with a role."""

    class Status(models.TextChoices):
        PENDING = "pending", "Waiting for approval"
        ACTIVE = "active"
        SUSPENDED = "suspended"
        BARRED = "barred"
        CLOSED = "closed"

    username = models.CharField(max_length=16, unique=True, validators=USERNAME_VALIDATORS)
    username.register_lookup(SameInCapitals)
    name = models.CharField("full name", max_length=100, blank=True)
    email = models.EmailField("email address", blank=True)
    email_confirmed = models.BooleanField(default=False, db_default=False, editable=False)
    time_zone = models.CharField(max_length=64, choices=time_zones, blank=True)
    locale = models.CharField("formats", max_length=16, blank=True, default="", db_default="")
    role = models.CharField(max_length=10, choices=Role, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    id_checked_at = models.DateTimeField(null=True, blank=True)
    break_until = models.DateTimeField(null=True, blank=True)
    excluded_until = models.DateTimeField(null=True, blank=True)
    date_joined = Timestamp("date joined")
    invitation = models.ForeignKey("Invitation", models.PROTECT, null=True, editable=False, related_name="players")
    is_bot = models.BooleanField(default=False, editable=False)
    sign_outs = models.PositiveIntegerField(default=0, db_default=0, editable=False)  # from every device at once
    # Signed links cover these counts, so a change ends a link even if it is changed back.
    access_changes = models.PositiveIntegerField(default=0, db_default=0, editable=False)  # of role or status
    email_changes = models.PositiveIntegerField(default=0, db_default=0, editable=False)

    objects = PlayerManager()

    USERNAME_FIELD = "username"
    api_key_id = None  # as an actor

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Upper("username"), name="one_player_a_name", violation_error_message="That username is taken."
            )
        ]
        indexes = [
            models.Index(fields=["id"], condition=Q(status="pending"), name="applicants"),
            models.Index(fields=["role"], condition=~Q(role=""), name="staff"),
        ]

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        """Whether they can sign in. A player on a break can, to see their wallet and cash out."""
        return self.status == self.Status.ACTIVE

    @property
    def is_staff(self) -> bool:
        return bool(self.role)

    @property
    def is_house_bot(self) -> bool:
        """A bot that came by a link is not one: it stands in for a member of the demo's club."""
        return self.is_bot and not self.invitation_id

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone) if self.time_zone else Room.current().zone

    @property
    def is_excluded(self) -> bool:
        return self.excluded_until is not None and self.excluded_until > room_time.certain()

    def get_session_auth_hash(self) -> str:
        """Django ends any session that began when this hash was different."""
        return f"{super().get_session_auth_hash()}{self.sign_outs or ''}"

    def get_session_auth_fallback_hash(self) -> Iterator[str]:
        return (f"{each}{self.sign_outs or ''}" for each in super().get_session_auth_fallback_hash())

    @property
    def person_id(self) -> int:
        return self.pk

    def can(self, capability: Can) -> bool:
        return self.is_active and capability in CAPABILITIES.get(self.role, ())

    def play_restriction(self) -> str:
        """Why they may not play now, in words for them. Empty if they may."""
        if not self.is_active:
            return f"This account is {self.get_status_display().lower()}."
        for until, words in [(self.excluded_until, "have excluded yourself"), (self.break_until, "are on a break")]:
            if until and until > room_time.certain():
                return f"You {words} until {formats.when(until, zone=self.zone)}."
        return ""


class Limit(models.Model):
    """The most that a player lets themselves buy, or put into play, in any so many days. Empty is no limit."""

    class Period(models.IntegerChoices):
        DAILY = 1
        WEEKLY = 7
        MONTHLY = 30

    player = models.ForeignKey(Player, models.CASCADE, related_name="limits", db_index=False)
    days = models.PositiveSmallIntegerField(choices=Period)
    chips = models.PositiveBigIntegerField(null=True)
    looser_chips = models.PositiveBigIntegerField(null=True)
    looser_at = models.DateTimeField(null=True)  # when `looser_chips` takes over

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "days"], name="one_limit_a_period")]

    def __str__(self) -> str:
        return f"{self.get_days_display()} limit"

    @property
    def is_loosening(self) -> bool:
        return self.looser_at is not None and self.looser_at > room_time.certain()

    def in_force(self) -> int | None:
        return self.looser_chips if self.looser_at and not self.is_loosening else self.chips


class Note(models.Model):
    """What staff wrote about a player. It goes when the account is closed."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="notes")
    author = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    key = models.CharField(max_length=32, unique=True)
    text = models.TextField()
    written_at = Timestamp()

    def __str__(self) -> str:
        return f"Note {self.pk}"


class Address(models.Model):
    """A keyed hash of a network address that a player has lately come from."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="addresses", db_index=False)
    digest = models.CharField(max_length=32, db_index=True)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "digest"], name="one_row_an_address")]
        verbose_name_plural = "addresses"

    def __str__(self) -> str:
        return self.digest


class LinkKind(models.TextChoices):
    RESET = "reset"
    FIRST_PASSWORD = "first_password"
    CONFIRMATION = "confirmation"


class LinkMail(Retried):
    """A link to mail, whether or not the address is confirmed. The link is made only as it is sent."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=20, choices=LinkKind)
    key = models.CharField(max_length=120)
    maker = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "key"], name="one_link_mail_per_key")]

    def __str__(self) -> str:
        return self.key


class HashKey(models.Model):
    """The one key of `detail_hashes.Hasher`."""

    key = models.CharField(max_length=64)

    def __str__(self) -> str:
        return "Hash key"


class ExcludedDetail(models.Model):
    """A keyed hash of a username, email address or name that a player had during a break or self-exclusion."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    digest = models.CharField(max_length=32)
    until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "digest"], name="one_row_a_detail")]

    def __str__(self) -> str:
        return self.digest


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def with_uses(self) -> "InvitationQuerySet":
        """Each has `uses`, which counts everyone who signed up by it, and `is_usable`."""
        players = Player.objects.filter(invitation=OuterRef("pk")).values("invitation")
        uses = Coalesce(Subquery(players.annotate(count=Count("pk")).values("count")), 0)
        has_room = Q(max_uses=None) | Q(max_uses__gt=F("uses"))
        in_time = Q(expires_at=None) | Q(expires_at__gt=room_time.now())
        return self.annotate(uses=uses).annotate(is_usable=has_room & in_time & Q(revoked_at=None))

    def usable(self) -> "InvitationQuerySet":
        return self.with_uses().filter(Q(is_usable=True))


class Invitation(Repeatable, models.Model):
    """A link that lets people sign up."""

    token = models.CharField(max_length=32, unique=True)
    note = models.CharField(max_length=60, blank=True)
    created_by = models.ForeignKey(Player, models.PROTECT, related_name="+")
    max_uses = models.PositiveIntegerField(null=True, default=1)  # empty for any number
    expires_at = models.DateTimeField(null=True)
    needs_approval = models.BooleanField(default=False)
    revoked_at = models.DateTimeField(null=True)

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Invitation {self.pk}"
