from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models.functions import Cast, Concat, Lower

from casino.clock.fields import Timestamp
from casino.clock.retries import Retried
from casino.core.db.frozen.fields_v1 import time_zones
from casino.core.db.triggers import AppendOnly

ONLY = 1
SPACE = models.Value(" ")
VALUES_AS_TEXT = [Cast(name, models.TextField()) for name in ("before", "after")]


class Room(models.Model):
    """The room's own settings. There is one row at most, and the defaults stand until it is saved."""

    class Signup(models.TextChoices):
        INVITATION = "invitation", "By invitation only"
        APPROVAL = "approval", "Anyone, once staff approve"
        OPEN = "open", "Anyone, at once"

    id = models.PositiveSmallIntegerField(primary_key=True, default=ONLY, editable=False)
    name = models.CharField("room name", max_length=40, default="Steelwheel")
    time_zone = models.CharField(max_length=64, choices=time_zones, default="UTC")
    day_ends_hour = models.PositiveSmallIntegerField(
        "the gaming day ends at", choices=[(hour, f"{hour:02}:00") for hour in range(24)], default=6
    )
    currency = models.CharField(
        max_length=3,
        default="USD",
        validators=[RegexValidator(r"\A[A-Z]{3}\Z", "Use a code of three capitals, such as USD or EUR.")],
    )
    chip_value = models.DecimalField(
        "value of one chip",
        max_digits=8,
        decimal_places=2,
        default=Decimal("1.00"),
        validators=[MinValueValidator(Decimal("0.01"))],
    )
    two_person = models.BooleanField(
        "two-person rules",
        default=True,
        help_text="Switch them off only if one person runs the room. The log and the reports then say so.",
    )
    approval_threshold = models.PositiveIntegerField(
        default=1000,
        validators=[MaxValueValidator(1_000_000_000)],
        help_text="Promoting or adjusting one wallet by more chips than this in 24 hours needs a second person.",
    )
    signup = models.CharField("who may join", max_length=10, choices=Signup, default=Signup.INVITATION)
    limit_wait_hours = models.PositiveSmallIntegerField(
        "wait for a looser limit",
        default=24,
        validators=[MinValueValidator(1), MaxValueValidator(720)],
        help_text="Hours before a player's raised or removed buy-in limit applies.",
    )

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=ONLY), name="one_room")]
        verbose_name = verbose_name_plural = "room settings"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Room":
        return cls.objects.first() or cls()

    @classmethod
    def change(cls, **settings: object) -> "Room":
        """Also locks the row until the caller's transaction ends."""
        return cls.objects.update_or_create(pk=ONLY, defaults=settings)[0]

    @property
    def open_signup(self) -> bool:
        return self.signup != self.Signup.INVITATION

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def money(self, chips: int) -> Decimal:
        return chips * self.chip_value

    def day_starts(self, day: date) -> datetime:
        """A gaming day is named for the date on which it starts, and lasts until the next one does."""
        return datetime.combine(day, time(self.day_ends_hour), self.zone).astimezone(UTC)

    def gaming_day(self, at: datetime) -> date:
        day = at.astimezone(self.zone).date() + timedelta(days=1)
        while self.day_starts(day) > at:
            day -= timedelta(days=1)
        return day


class Remark(models.Model):
    """What a person typed on an append-only record. It is kept apart, so that closing an account can blank it."""

    about = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    text = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Remark {self.pk}"

    @classmethod
    def draft(cls, text: str) -> "Remark | None":
        return cls(text=text) if text else None

    @staticmethod
    def keep(*drafts: "Remark | None", about_id: int | None) -> None:
        """Call it before saving their record. `about_id` is the player whom the record is about."""
        for remark in filter(None, drafts):
            remark.about_id = about_id
            remark.save()


class LogEntry(AppendOnly):
    """One thing that staff did. `log.record` writes it, and refers to people only by id."""

    at = Timestamp(db_index=True)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=80)
    target_type = models.CharField(max_length=60, blank=True)
    target_id = models.CharField(max_length=40, blank=True)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    before = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    after = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    remark = models.ForeignKey(Remark, models.PROTECT, null=True, related_name="+", db_index=False)
    two_person = models.BooleanField(help_text="Whether the two-person rules were on.")
    words = models.GeneratedField(  # so that a search need not write every line's values out again
        expression=Lower(Concat("action", SPACE, *VALUES_AS_TEXT, output_field=models.TextField())),
        output_field=models.TextField(),
        db_persist=True,
    )

    class Meta:
        verbose_name_plural = "log entries"

    def __str__(self) -> str:
        return self.action

    @property
    def why(self) -> str:
        return self.remark.text if self.remark else ""


class Notice(Retried):
    """A message to one player. It is on the site at once, and what is retried is its mail."""

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="notices", db_index=False)
    key = models.CharField(max_length=120)
    text = models.TextField()
    link = models.CharField(max_length=200, blank=True)
    created_at = Timestamp()
    read_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "key"], name="one_notice_per_key")]

    def __str__(self) -> str:
        return self.key


class Event(models.Model):
    """Something that outside systems may want to hear of. It waits here until the webhooks take it."""

    class Kind(models.TextChoices):
        RECEIPT = "receipt.issued", "Cashier entries"
        PAYOUT = "payout.paid", "Tournament payouts"
        TOURNAMENT = "tournament.finished", "Finished tournaments"
        DAY = "day.closed", "Closed gaming days"

    kind = models.CharField(max_length=40)
    data = models.JSONField(encoder=DjangoJSONEncoder)
    at = Timestamp()

    def __str__(self) -> str:
        return self.kind
