from datetime import UTC, datetime

from django.conf import settings
from django.db import models
from django.db.models import Q

from tables.models import Table


class SpotQuerySet(models.QuerySet["WaitlistSpot"]):
    def waiting(self) -> "SpotQuerySet":
        return self.filter(seat=None)

    def held(self) -> "SpotQuerySet":
        return self.exclude(seat=None)


class WaitlistSpot(models.Model):
    """A player's spot in a table's waitlist, or the seat being held for them. It is deleted once it is used or lost.

    Spots change only under the table's lock, so their ids are the order of the waitlist.
    """

    table = models.ForeignKey(Table, models.PROTECT, related_name="waitlist_spots", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="waitlist_spots")
    seat = models.PositiveSmallIntegerField(null=True)
    held_until = models.FloatField(null=True)
    lost_seconds = models.FloatField(default=0, help_text="How much of the room's lost time the hold accounts for.")

    objects = SpotQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["held_until"], name="holds_by_end"),
            models.Index(fields=["lost_seconds"], condition=Q(seat__isnull=False), name="holds_owed_time"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["table", "player"], name="one_place_a_player"),
            models.UniqueConstraint(fields=["table", "seat"], name="one_hold_a_seat"),
            models.CheckConstraint(
                condition=Q(seat=None, held_until=None) | Q(seat__isnull=False, held_until__isnull=False),
                name="every_hold_ends",
            ),
        ]

    def __str__(self) -> str:
        return f"Table {self.table_id}, player {self.player_id}"

    @property
    def hold_ends(self) -> datetime | None:
        return None if self.held_until is None else datetime.fromtimestamp(self.held_until, UTC)
