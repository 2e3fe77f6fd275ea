from django.db import models
from django.db.models.functions import Now

from tables.models import Table


class PlayedHand(models.Model):
    """A finished hand. Its record holds every card, so it is never shown as it stands."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="hands", db_index=False)
    number = models.PositiveBigIntegerField()
    ended_at = models.DateTimeField(db_default=Now())
    pot = models.PositiveBigIntegerField()
    rake = models.PositiveBigIntegerField()
    record = models.TextField(help_text="PHH, with ids for the names of the players and the table.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "number"], name="one_record_a_hand")]

    def __str__(self) -> str:
        return f"Table {self.table_id}, hand {self.number}"


class Pulse(models.Model):
    """When a web process was last known to be serving, in the database's time."""

    process = models.CharField(max_length=32, primary_key=True)
    seen_at = models.FloatField()

    def __str__(self) -> str:
        return self.process


class Clock(models.Model):
    """The one row in which the sweep counts the time that the room has been away, in the database's time."""

    swept_at = models.FloatField()
    lost_seconds = models.FloatField(default=0)
    lost_until = models.FloatField(default=0)

    def __str__(self) -> str:
        return "The room's clock"
