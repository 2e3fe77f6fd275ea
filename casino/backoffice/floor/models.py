"""What the floor works out in the background, so that its pages only read. None of it is part of the books."""

from django.conf import settings
from django.db import models

from casino.clock.fields import Timestamp

WHOLE_ROOM = 0  # in place of a table's id


class Watch(models.Model):
    """The one row that says what the continuous check last found, and how far the tallies have read the journal."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    checked_at = models.DateTimeField(null=True)
    problems = models.JSONField(default=list)
    checked_folio = models.BigIntegerField(default=0)
    tallied_folio = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return "The watch on the books"


class AuditRun(models.Model):
    asked_at = Timestamp()
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    hands = models.BigIntegerField(default=0)
    entries = models.BigIntegerField(default=0)
    problems = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Audit {self.pk}"


class Tally(models.Model):
    """A gaming day's cash hands, at one table or in the whole room."""

    table_id = models.BigIntegerField()
    day = models.DateField(db_index=True)
    hands = models.BigIntegerField()
    players = models.IntegerField(db_default=0)
    antes = models.BigIntegerField()
    rake = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table_id", "day"], name="one_tally_a_day")]

    def __str__(self) -> str:
        return f"{self.day}, table {self.table_id}"


class Attendance(models.Model):
    """Who was dealt in. Players do not add up over days or tables, so they are counted from this."""

    table_id = models.BigIntegerField()
    day = models.DateField()
    player_id = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table_id", "day", "player_id"], name="one_attendance_a_day")]

    def __str__(self) -> str:
        return f"{self.day}, table {self.table_id}, player {self.player_id}"


class Flow(models.Model):
    """What one player lost to another in a gaming day. It is kept only while a flag could rest on it."""

    giver_id = models.BigIntegerField()
    taker_id = models.BigIntegerField()
    day = models.DateField(db_index=True)
    hands = models.IntegerField()
    chips = models.FloatField()
    antes = models.FloatField(help_text="The same chips, counted in each hand's antes.")
    largest = models.FloatField(help_text="The most antes in one hand.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["giver_id", "taker_id", "day"], name="one_flow_a_day")]

    def __str__(self) -> str:
        return f"{self.day}, player {self.giver_id} to {self.taker_id}"


class Flag(models.Model):
    """Something for a person to judge. The room itself does nothing about it."""

    class Kind(models.TextChoices):
        ADDRESS = "address", "Shared address"
        FLOW = "flow", "Lopsided flow"

    kind = models.CharField(max_length=10, choices=Kind)
    player_ids = models.JSONField(help_text="For a flow: the giver, then the taker.")
    evidence = models.CharField(max_length=300)
    raised_at = Timestamp()
    dismissed_at = models.DateTimeField(null=True, db_index=True)
    dismissed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Flag {self.pk}"
