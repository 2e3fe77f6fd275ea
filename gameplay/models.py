from django.conf import settings
from django.db import models
from django.urls import reverse

from casino.clock.fields import Timestamp
from casino.core.db.repeats import Repeatable
from tables.models import GAME_NAMES, Table


class PlayedHand(models.Model):
    """A finished hand. Its record and its deck hold every card, so they are never shown as they stand."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="hands", db_index=False)
    number = models.PositiveBigIntegerField()
    ended_at = models.DateTimeField(help_text="On the dealer's clock.")
    game = models.CharField(max_length=20, choices=GAME_NAMES)
    pot = models.PositiveBigIntegerField()
    rake = models.PositiveBigIntegerField()
    record = models.TextField(help_text="PHH, with ids for the names of the players and the table.")
    deck = models.BinaryField(default=b"", help_text="Its key, commitment and seeds: a `fairness.Deck`.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "number"], name="one_record_a_hand")]

    def __str__(self) -> str:
        return f"Table {self.table_id}, hand {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("hand", args=[self.table_id, self.number])


class HandPlayer(models.Model):
    """One player in a finished hand. It repeats what their history is filtered by, so that it needs no join."""

    class Outcome(models.TextChoices):
        HIGH = "high", "Won high"
        LOW = "low", "Won low"
        BOTH = "both", "Won both"
        UNCONTESTED = "uncontested", "Won uncontested"
        LOST = "lost", "Lost the showdown"
        FOLDED = "folded"

    # The database checks none of these three, so that settling a hand locks no player's row.
    player = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False
    )
    hand = models.ForeignKey(PlayedHand, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    table = models.ForeignKey(Table, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    ended_at = models.DateTimeField()
    kind = models.CharField(max_length=12, choices=Table.Kind)
    game = models.CharField(max_length=20, choices=GAME_NAMES)
    cards = models.CharField(max_length=10, help_text="The last five that they held. Only they may see them.")
    outcome = models.CharField(max_length=12, choices=Outcome)
    net = models.BigIntegerField()

    class Meta:
        # A player's rows lie all over the table, so the index also holds what is filtered and summed.
        indexes = [
            models.Index(
                fields=["player", "ended_at", "id", "kind", "game", "table", "outcome", "net"], name="parts_by_player"
            )
        ]

    def __str__(self) -> str:
        return f"Player {self.player_id} in hand {self.hand_id}"


class Dispute(Repeatable, models.Model):
    """It names its hand by number, since the hand may still be running, and may never finish."""

    class Verdict(models.TextChoices):
        UPHELD = "upheld", "Upheld: something went wrong"
        DISMISSED = "dismissed", "Dismissed: the hand stands"

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="disputes", db_index=False)
    table = models.ForeignKey(Table, models.PROTECT, related_name="+", db_index=False)
    number = models.PositiveBigIntegerField()
    complaint = models.TextField()
    raised_at = Timestamp()
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    ruling = models.TextField(blank=True)
    ruled_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False)
    ruled_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "table", "number"], name="one_dispute_a_hand")]

    def __str__(self) -> str:
        return f"Dispute {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("dispute", args=[self.pk])

    @property
    def hand_url(self) -> str:
        return reverse("hand", args=[self.table_id, self.number])


class DisputeAddition(models.Model):
    """More that the player said before the ruling."""

    dispute = models.ForeignKey(Dispute, models.PROTECT, related_name="additions")
    text = models.TextField()
    at = Timestamp()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Addition to dispute {self.dispute_id}"


class SeatRequest(models.Model):
    """The last thing that a player asked about their seat at a table, or their place in its line."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=40, blank=True)
    version = models.BigIntegerField(default=0)  # of the table that they were looking at

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "player"], name="one_seat_request_a_player")]

    def __str__(self) -> str:
        return self.key
