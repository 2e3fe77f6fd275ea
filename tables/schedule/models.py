import datetime as dt
from collections.abc import Iterable
from uuid import uuid4
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.urls import reverse

from casino.clock import room_time
from casino.core.db.repeats import Repeatable
from casino.players.models import Player
from tables.attendance.models import Answer, Occasion
from tables.models import GuestList, Table, between
from tables.tournaments.models import Tournament

from . import planning, recurrence


class Series(Repeatable, models.Model):
    """A cash game or a tournament, once or on the same days each week."""

    class Kind(models.TextChoices):
        CASH = "cash", "Cash game"
        TOURNAMENT = "tournament"

    key = models.UUIDField(unique=True, default=uuid4, editable=False)  # names the request that published it
    kind = models.CharField(max_length=10, choices=Kind, editable=False)
    setup = models.JSONField(editable=False)  # the settings of each table or tournament
    time_zone = models.CharField(max_length=64, editable=False)  # the room's, when it was last saved
    weekdays = models.JSONField(default=list, blank=True)  # Monday is 0, and a one-off has none
    first_date = models.DateField("date")
    last_date = models.DateField(null=True, blank=True)
    starts = models.TimeField()

    closes = models.TimeField(null=True, blank=True)
    min_players = models.PositiveSmallIntegerField(
        "reservations needed", default=3, validators=between(0, 8), help_text="With fewer, the game is called off."
    )
    grace_minutes = models.PositiveSmallIntegerField(
        "hold seats for", default=10, validators=between(2, 60), help_text="Then anyone may take them."
    )
    overflow_at = models.PositiveSmallIntegerField(
        "open another table at",
        null=True,
        blank=True,
        validators=between(3, 50),
        help_text="Players on the waitlist. Never, if left empty.",
    )

    guest_list = models.ForeignKey(GuestList, models.PROTECT, null=True, editable=False, related_name="+")
    ended = models.BooleanField(default=False, editable=False)
    due_at = models.FloatField(null=True, editable=False, db_index=True)  # when more dates are next planned

    class Meta:
        verbose_name_plural = "series"

    def __str__(self) -> str:
        return str(self.setup["name"])

    def get_absolute_url(self) -> str:
        return reverse("series", args=[self.pk])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def zone_name(self) -> str:
        return self.time_zone.replace("_", " ")

    @property
    def private(self) -> bool:
        return bool(self.setup["private"])

    @property
    def is_cash(self) -> bool:
        return self.kind == self.Kind.CASH

    @property
    def repeats(self) -> str:
        if len(self.weekdays) in (0, 7):
            return "Every day" if self.weekdays else "Once"
        letters = None if len(self.weekdays) == 1 else 3
        return "Every " + ", ".join(recurrence.WEEKDAYS[day][:letters] for day in self.weekdays)

    @property
    def rule(self) -> planning.Rule:
        last = self.last_date if self.weekdays else self.first_date
        return planning.Rule(
            tuple(self.weekdays), self.first_date, last, self.starts, self.closes, self.zone, self.ended
        )

    def follow_one_off(self, games: Iterable["ScheduledGame"]) -> None:
        """A one-off's date and times are those of its game, wherever that has been moved. In memory."""
        for game in games:
            if not self.weekdays and game.moved:
                self.first_date, self.starts = game.day, game.starts_at.astimezone(self.zone).time()
                self.closes = game.closes_at and game.closes_at.astimezone(self.zone).time()


START = Coalesce("tournament__starts_at", "starts_at")  # a game's: once it has its tournament, that has the last word


class ScheduledGame(Occasion):
    """One date of a series. `moved` and `skipped` are its own changes, and `planning` works out the rest."""

    noun = "game"

    Status = planning.Status
    OFF = (Status.CALLED_OFF, Status.SKIPPED, Status.DROPPED)

    series = models.ForeignKey(Series, models.PROTECT, related_name="games", db_index=False)
    date = models.DateField(help_text="The series' date that this stands for, wherever it has been moved.")
    starts_at = models.DateTimeField(db_index=True)
    closes_at = models.DateTimeField(null=True)
    moved = models.BooleanField(default=False)  # its times are its own
    skipped = models.BooleanField(default=False)  # even while its series does not have it
    status = models.CharField(max_length=10, choices=Status, default=Status.PLANNED)
    why_off = models.CharField(max_length=120, blank=True)
    reminded = models.BooleanField(default=False)
    uid = models.UUIDField(default=uuid4, editable=False)
    revision = models.PositiveIntegerField(default=0, help_text="Rises with each change that players must hear of.")
    due_at = models.FloatField(null=True, db_index=True, help_text="When the clock is next needed.")

    tables = models.ManyToManyField(Table, related_name="games")
    tournament = models.OneToOneField(Tournament, models.PROTECT, null=True, related_name="scheduled")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["series", "date"], name="one_game_a_date")]

    def __str__(self) -> str:
        return str(self.series)

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.pk])

    @property
    def guest_list_id(self) -> int | None:
        return self.series.guest_list_id

    @property
    def is_private(self) -> bool:
        return self.tournament.private if self.tournament else self.series.private

    @property
    def is_off(self) -> bool:
        return self.status in self.OFF

    @property
    def is_being_played(self) -> bool:
        return self.tournament.status in Tournament.UNDER_WAY if self.tournament else self.status == self.Status.RUNNING

    @property
    def is_sit_and_go(self) -> bool:
        return bool(self.tournament and not self.tournament.starts_at)

    @property
    def day(self) -> dt.date:
        """The day on which it is played."""
        return self.starts_at.astimezone(self.series.zone).date()

    @property
    def as_planned(self) -> planning.Date:
        return planning.Date(self.date, self.starts_at, self.closes_at, self.status, self.moved, self.skipped)

    @property
    def why_no_answers(self) -> str:
        if not self.series.is_cash:
            return "This is a tournament. Register on its own page."
        if self.is_off:
            return f"This game is off. {self.why_off}"
        return "" if self.status == self.Status.PLANNED else "This game has already started."

    @property
    def least_and_most(self) -> tuple[int, int]:
        return self.series.min_players, self.series.setup["seats"]

    def players_in(self) -> models.QuerySet[Player]:
        return Player.objects.filter(reservations__game=self)

    def is_to_come(self, now: dt.datetime) -> bool:
        return self.status == self.Status.PLANNED or (self.status == self.Status.SKIPPED and self.starts_at > now)

    def move_to(self, start: dt.datetime) -> None:
        """In memory. A game that was standing in for another of the series' days takes that day along."""
        rule = self.series.rule
        if not rule.has(self.date) and rule.has(self.day) and not self.series.games.filter(date=self.day).exists():
            self.date = self.day
        self.starts_at, self.closes_at = start, self.closes_at and self.closes_at + (start - self.starts_at)
        self.moved = not rule.has(self.date) or start != rule.span(self.date)[0]

    def follow_tournament(self) -> None:
        """Catches up, in memory, with whatever has been done to the tournament on its own page or by its clock."""
        if not (tournament := self.tournament) or self.status != self.Status.PLANNED:
            return
        if tournament.starts_at and tournament.starts_at != self.starts_at:
            self.move_to(tournament.starts_at)
        if tournament.called_off:
            self.status, self.why_off = self.Status.CALLED_OFF, tournament.get_called_off_display()
        elif tournament.status == Tournament.Status.CANCELED and not tournament.started_at:
            self.status, self.skipped, self.why_off = self.Status.SKIPPED, True, "The tournament was canceled."
        elif tournament.status != Tournament.Status.REGISTERING:
            self.status = self.Status.DONE


class ReservationQuerySet(models.QuerySet["SeatReservation"]):
    def to_come(self) -> "ReservationQuerySet":
        """With those for a date that is off but may come back."""
        return self.filter(Q(game__status=ScheduledGame.Status.PLANNED) | Q(game__starts_at__gt=room_time.now()))


class SeatReservation(models.Model):
    """A promise of a seat at a scheduled cash game. It moves no chips."""

    game = models.ForeignKey(ScheduledGame, models.PROTECT, related_name="reservations", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="reservations")

    objects = ReservationQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["game", "player"], name="one_reservation_a_player")]

    def __str__(self) -> str:
        return f"Game {self.game_id}, player {self.player_id}"


class GameAnswer(Answer):
    occasion = models.ForeignKey(ScheduledGame, models.CASCADE, related_name="answers", db_index=False)


class Reminder(models.Model):
    """A tournament's entrants have been reminded of this start."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="+", db_index=False)
    starts_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "starts_at"], name="one_reminder_a_start")]

    def __str__(self) -> str:
        return f"Tournament {self.tournament_id}"
