from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from zoneinfo import ZoneInfo

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import connection, models

from casino.clock.fields import Timestamp
from casino.core import formats
from casino.core.db.frozen.fields_v1 import time_zones
from casino.core.db.prepared import Prepared
from casino.core.db.repeats import Repeatable
from casino.core.db.triggers import AppendOnly
from casino.core.formats import DEFAULT, Formats

ONLY = 1


class Room(Repeatable, models.Model):
    """The room's own settings. There is one row at most, and the defaults stand until it is saved."""

    class Kind(models.TextChoices):
        CLUB = "club", "A club"  # no shift is needed, and the two-person rules are off
        STAFFED = "staffed", "A staffed room"

    class Signup(models.TextChoices):
        INVITATION = "invitation", "By invitation only"
        APPROVAL = "approval", "Anyone, once staff approve"
        OPEN = "open", "Anyone, at once"

    id = models.PositiveSmallIntegerField(primary_key=True, default=ONLY, editable=False)
    name = models.CharField("room name", max_length=40, default="Steelwheel")
    kind = models.CharField("kind of room", max_length=10, choices=Kind, default=Kind.STAFFED, db_default=Kind.STAFFED)
    time_zone = models.CharField(max_length=64, choices=time_zones, default="UTC")
    locale = models.CharField("formats", max_length=16, default=DEFAULT, db_default=DEFAULT)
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
    hides_first_steps = models.BooleanField(default=False, db_default=False, editable=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=ONLY), name="one_room")]
        verbose_name = verbose_name_plural = "room settings"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Room":
        return _current.get()()

    @classmethod
    def change(cls, **settings: object) -> "Room":
        """Also locks the row until the caller's transaction ends."""
        return cls.objects.update_or_create(pk=ONLY, defaults=settings)[0]

    @property
    def is_club(self) -> bool:
        return self.kind == self.Kind.CLUB

    @property
    def open_signup(self) -> bool:
        return self.signup != self.Signup.INVITATION

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def day_ends(self) -> time:
        return time(self.day_ends_hour)

    @property
    def formats(self) -> Formats:
        """For mail, pushes and stored text, and for a reader who has none of their own."""
        return Formats.of(self.locale)

    def money(self, chips: int) -> Decimal:
        return chips * self.chip_value

    def worth(self, chips: int) -> str:
        """Their value in money, written for the page's reader."""
        return formats.money(self.money(chips), self.currency)

    def day_starts(self, day: date) -> datetime:
        """A gaming day is named for the date on which it starts, and lasts until the next one does."""
        return datetime.combine(day, self.day_ends, self.zone).astimezone(UTC)

    def gaming_day(self, at: datetime) -> date:
        day = at.astimezone(self.zone).date() + timedelta(days=1)
        while self.day_starts(day) > at:
            day -= timedelta(days=1)
        return day


def _stored() -> Room:
    return Prepared(Room.objects.all).first() or Room()


_current: ContextVar[Callable[[], Room]] = ContextVar("room", default=_stored)


@contextmanager
def room_read_once() -> Iterator[None]:
    """For drawing a page. A transaction that it opens still reads the room afresh, under its own locks."""
    once, depth = cache(_stored), len(connection.atomic_blocks)
    token = _current.set(lambda: once() if len(connection.atomic_blocks) == depth else _stored())
    try:
        yield
    finally:
        _current.reset(token)


class TwoPersonChange(AppendOnly):
    """A switching on or off of the two-person rules."""

    at = Timestamp()
    enabled = models.BooleanField()

    def __str__(self) -> str:
        return f"Two-person rules {'on' if self.enabled else 'off'}"
