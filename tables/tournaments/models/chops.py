from django.db import models
from django.db.models import Q

from casino.core.db.repeats import Repeatable

from .entries import TournamentEntry
from .tournaments import Tournament


class Chop(Repeatable, models.Model):
    """A proposal to divide the prizes, which pages call a deal. Its figures come once the hand in progress is over."""

    class Method(models.TextChoices):
        ICM = "icm", "By ICM"
        CHIPS = "chips", "By chips"
        EQUAL = "equal", "Equally"
        PRO_RATA = "pro_rata", "By chips, with no minimum"  # agreed under 0.1.0, and still audited

    ON_OFFER = (Method.ICM, Method.CHIPS, Method.EQUAL)

    class Status(models.TextChoices):
        OPEN = "open"
        AGREED = "agreed"
        DECLINED = "declined"
        LAPSED = "lapsed"

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="chops")
    proposer = models.ForeignKey(TournamentEntry, models.PROTECT, related_name="+", db_index=False)
    level = models.PositiveIntegerField()
    method = models.CharField(max_length=10, choices=Method)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    shares = models.JSONField(default=list)  # [entry id, stack, prize], the chip leader first
    accepted = models.JSONField(default=list)  # entry ids
    expires_at = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament"], condition=Q(status="open"), name="one_deal_at_a_time")
        ]

    def __str__(self) -> str:
        return f"Chop {self.pk}"

    @classmethod
    def open_in(cls, tournament: Tournament) -> "Chop | None":
        return tournament.chops.filter(status=cls.Status.OPEN).first()
