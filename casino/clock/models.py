"""Times here are the room's by the database's clock, in seconds since 1970."""

from django.db import models

ONLY = 1


class Heartbeat(models.Model):
    """When a web process was last known to be serving."""

    process = models.CharField(max_length=32, primary_key=True)
    seen_at = models.FloatField()

    def __str__(self) -> str:
        return self.process


class Downtime(models.Model):
    """The one row in which ticks count the time lost to outages."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=ONLY, editable=False)
    ticked_at = models.FloatField()
    lost_seconds = models.FloatField(default=0)
    lost_until = models.FloatField(default=0)
    awake_since = models.FloatField(null=True)  # empty while the clock rests, as no countdown runs

    def __str__(self) -> str:
        return f"{self.lost_seconds:.0f} s lost"


class TimeCheck(models.Model):
    """The one row in which processes share what they make of the system clock: see `room_time.Reading`."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=ONLY, editable=False)
    seen_at = models.FloatField()
    correction = models.FloatField(default=0)
    settles_at = models.FloatField(null=True)
    stopped_at = models.FloatField(null=True)
    version = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return "The room's time"
