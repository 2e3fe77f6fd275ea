"""Who is coming. In is a reservation or a tournament entry, so only the other answers are stored."""

from datetime import tzinfo
from typing import Any, ClassVar

from django.db import models
from django.db.models import Q, QuerySet

from casino.clock.fields import Timestamp
from casino.core import formats
from casino.players.models import Player
from casino.room.models import Room
from casino.room.readers import in_room_formats
from tables.models import Table


class Choice(models.TextChoices):
    IN = "in"
    MAYBE = "maybe"
    OUT = "out"


def members() -> QuerySet[Player]:
    """Those who may be asked to play: nobody on a break or excluded, and staff only in a club."""
    free = Player.objects.people().exclude(Player.objects.is_restricted("pk"))
    return free if Room.current().is_club else free.filter(role="")


class Occasion(models.Model):
    """A scheduled game or a tournament, as something to say In, Maybe or Out to."""

    nudged_at = models.DateTimeField(null=True, editable=False)

    noun: ClassVar[str]
    starts_at: Any
    revision: Any
    guest_list_id: Any
    answers: Any  # its own kind of `Answer`

    class Meta:
        abstract = True

    def get_absolute_url(self) -> str:
        raise NotImplementedError

    @property
    def why_no_answers(self) -> str:
        """Empty while it takes answers."""
        raise NotImplementedError

    @property
    def least_and_most(self) -> tuple[int, int]:
        """How many players it needs, and how many it has room for."""
        raise NotImplementedError

    def players_in(self) -> QuerySet[Player]:
        raise NotImplementedError

    def invited(self) -> QuerySet[Player]:
        return members().filter(guest_of__guest_list=self.guest_list_id) if self.guest_list_id else members()

    @property
    def mark(self) -> str:
        """Its `data-mine` for a reader who is in. The other answers add their names to it."""
        return f"{self.noun}-{self.pk}"

    @property
    def answer_route(self) -> str:
        return f"answer_{self.noun}"

    @property
    def nudge_route(self) -> str:
        return f"nudge_{self.noun}"

    @in_room_formats()
    def title_in(self, zone: tzinfo) -> str:
        return f"{self} on {formats.when(self.starts_at, 'long_day at time', zone)}"


class Answer(models.Model):
    """Maybe or Out. Whatever puts its player in deletes it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    choice = models.CharField(max_length=5, choices=Choice)

    class Meta:
        abstract = True
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.UniqueConstraint(fields=["occasion", "player"], name="one_%(class)s_a_player"),
            models.CheckConstraint(condition=Q(choice__in=["maybe", "out"]), name="%(class)s_is_not_in"),
        ]

    def __str__(self) -> str:
        return f"Player {self.player_id}: {self.choice}"


class Call(models.Model):
    """A table has called for players."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="+", db_index=False)
    at = Timestamp(db_index=True)

    def __str__(self) -> str:
        return f"Call {self.pk}"
