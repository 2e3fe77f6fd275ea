from django.db import models

from casino.clock.fields import Timestamp


class BackupStatus(models.Model):
    """The one row that says how the room's own backups are going. The folder says which there are."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    since = Timestamp()  # the first nightly backup follows the end of this gaming day
    requested = models.BooleanField(default=False)  # by a manager, and not yet taken
    nightly_at = models.DateTimeField(null=True)
    succeeded_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)  # unless one has succeeded since
    problem = models.TextField(blank=True)

    def __str__(self) -> str:
        return "The room's backups"

    @classmethod
    def current(cls) -> "BackupStatus":
        return cls.objects.first() or cls()
