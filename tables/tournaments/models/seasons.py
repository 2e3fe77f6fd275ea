from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from casino.clock.fields import Timestamp
from casino.core.db.repeats import Repeatable
from casino.ledger.services import MAX_AMOUNT
from tables.models import between

from ..rules import prizes, standings


class Season(Repeatable, models.Model):
    """A league table over tournaments. Its editable fields are its settings. Its standings are never stored."""

    class Status(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"  # its standings are final, and its fund waits for its final
        ENDED = "ended"
        CANCELED = "canceled"

    class FundUse(models.TextChoices):
        RANKS = "ranks", "Paid by final rank"
        FINAL = "final", "The prize pool of a final"

    key = models.UUIDField(unique=True, editable=False)
    name = models.CharField(max_length=40)
    series_id = models.BigIntegerField("series", null=True, blank=True)  # a plain id: the schedule is built on this app
    scheme = models.CharField(
        "points", max_length=10, choices={code: each.name for code, each in standings.SCHEMES.items()}, default="places"
    )
    for_playing = models.PositiveSmallIntegerField("points for playing", default=0, validators=between(0, 100))
    for_knockout = models.PositiveSmallIntegerField("points for a knockout", default=0, validators=between(0, 100))
    best = models.PositiveSmallIntegerField(
        "results that count", default=0, validators=between(0, 500), help_text="A player's best so many. Empty is all."
    )
    to_fund = models.PositiveIntegerField(
        "from each entry",
        default=0,
        validators=between(0, MAX_AMOUNT),
        help_text="Taken from each entry's buy-in, so an event's prize pool is that much smaller.",
    )
    fund_use = models.CharField("the fund is", max_length=10, choices=FundUse, default=FundUse.RANKS)
    shares = models.JSONField("payouts", default=list, blank=True)  # in basis points, by rank
    qualifiers = models.PositiveSmallIntegerField(
        "places in the final", default=8, validators=between(3, 200), help_text="All who tie for the last one qualify."
    )

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, editable=False)
    share_token = models.CharField(max_length=40, blank=True, editable=False, db_index=True)
    created_at = Timestamp(editable=False)
    ended_at = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("season", args=[self.pk])

    def clean(self) -> None:
        if problem := prizes.problem(self.shares):
            raise ValidationError({"shares": problem})

    @property
    def scoring(self) -> standings.Scoring:
        return standings.Scoring(standings.SCHEMES[self.scheme], self.for_playing, self.for_knockout, self.best)

    @property
    def has_final(self) -> bool:
        return self.fund_use == self.FundUse.FINAL

    @property
    def plays_final(self) -> bool:
        """It has one, and has been neither canceled nor paid by rank instead."""
        return self.has_final and self.status in (self.Status.OPEN, self.Status.CLOSED)


class SeasonPayment(models.Model):
    """What a player was paid from a season's fund."""

    season = models.ForeignKey(Season, models.PROTECT, related_name="payments", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="season_payments")
    rank = models.PositiveIntegerField(null=True, help_text="Null for a refund.")
    amount = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["season", "player"], name="one_payment_a_season")]

    def __str__(self) -> str:
        return self.key

    @property
    def key(self) -> str:
        return f"season:{self.season_id}:{self.player_id}"
