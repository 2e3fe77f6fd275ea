"""Sums of play, which `counting` keeps, and who wants the weekly summary."""

from django.db import models

from casino.players.models import Player


class CountedUpTo(models.Model):
    """How far `counting` has read one of the tables that record hands."""

    source = models.CharField(max_length=40, primary_key=True)
    last_id = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.source} up to {self.last_id}"


class HourOfPlay(models.Model):
    """One hour of a gaming day, at cash tables and in tournaments."""

    day = models.DateField()
    hour = models.PositiveSmallIntegerField(help_text="On the room's clock.")
    players = models.IntegerField(default=0)
    table_seconds = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "hour"], name="one_sum_an_hour")]

    def __str__(self) -> str:
        return f"{self.day}, hour {self.hour}"


class Visit(models.Model):
    """A gaming day on which a player was dealt in. Its neighbors let a period's players be counted with no sorting."""

    player_id = models.BigIntegerField()
    day = models.DateField()
    hours = models.IntegerField(help_text="A bit for each hour on the room's clock.")
    previous_day = models.DateField(null=True)
    next_day = models.DateField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player_id", "day"], name="one_visit_a_day")]
        indexes = [
            models.Index(fields=["day", "previous_day", "next_day"], name="visits_by_day"),
            models.Index(fields=["day", "previous_day"], condition=models.Q(previous_day=None), name="first_visits"),
        ]

    def __str__(self) -> str:
        return f"{self.day}, player {self.player_id}"


class SummaryChoice(models.Model):
    """How a member of staff wants the weekly summary."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    mail = models.BooleanField(default=False)
    push = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Player {self.player_id}"


class NextSummary(models.Model):
    """The one row that says which week is summed up next. No backup has it, so a restored room repeats no week."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    monday = models.DateField()

    def __str__(self) -> str:
        return f"The week of {self.monday}"
