from django.db import models

from casino.clock.fields import Timestamp


class LedgerCheck(models.Model):
    """The one row that says what the continuous check last found."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    checked_at = models.DateTimeField(null=True)
    problems = models.JSONField(default=list)
    checked_number = models.BigIntegerField(default=0, help_text="Every entry up to this one balances.")

    def __str__(self) -> str:
        return "The continuous check"


class AuditRun(models.Model):
    asked_at = Timestamp()
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    hands = models.BigIntegerField(default=0)
    entries = models.BigIntegerField(default=0)
    problems = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Audit {self.pk}"
