"""Who is in a tournament, what they have paid, and what they are owed."""

from django.conf import settings
from django.db import models
from django.db.models import Q

from casino.clock.fields import Timestamp
from casino.core.db.repeats import Repeatable
from tables.attendance.models import Answer
from tables.models import Sitting

from .tournaments import Tournament


class TournamentEntry(Repeatable, models.Model):
    """A player's registration in a tournament, and how it ended. A re-entry is another."""

    class Status(models.TextChoices):
        WAITING = "waiting"  # for the start, or for a moment after a late registration
        PLAYING = "playing"  # seated; it has its place a little before it leaves the seat
        OUT = "out"  # the winner too
        WITHDRAWN = "withdrawn"  # before it was seated, with a full refund

    LIVE = (Status.WAITING, Status.PLAYING)
    CONTENDING = Q(status__in=LIVE, place=None, removed=False)
    SIGNED_UP = ~Q(status=Status.WITHDRAWN) | Q(called_off=True)  # also if the tournament was then canceled
    PUBLIC_FINISH = Q(tournament__status=Tournament.Status.FINISHED, tournament__private=False, place__isnull=False)

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="entries", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="tournament_entries")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    sitting = models.OneToOneField(Sitting, models.PROTECT, null=True, related_name="entry")  # its latest
    moves = models.PositiveIntegerField(default=0)
    rebuys = models.PositiveIntegerField(default=0)
    rebuy_by = models.FloatField(null=True)  # with no chips left: when the table stops waiting, or 0 once declined
    added_on = models.BooleanField(default=False)
    removed = models.BooleanField(default=False)  # by the floor
    called_off = models.BooleanField(default=False)  # withdrawn by a cancellation that still stands
    place = models.PositiveIntegerField(null=True)  # shared in a tie; each late entry pushes it down by one
    prize = models.PositiveBigIntegerField(null=True)  # once it is decided; no paid place is null, too
    entered_at = Timestamp(editable=False)

    class Meta:
        verbose_name_plural = "entries"
        indexes = [
            models.Index(fields=["tournament", "status"], name="entries_by_status"),
            models.Index(fields=["tournament", "place"], name="entries_by_place"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["player", "tournament"],
                condition=Q(status__in=["waiting", "playing"]),
                name="one_life_at_a_time",
            )
        ]

    def __str__(self) -> str:
        return f"Entry {self.pk}"

    @property
    def payout(self) -> "Payout | None":
        """Its prize or its refund. Prefetch `payouts` for many."""
        return next((each for each in self.payouts.all() if each.kind != Payout.Kind.BOUNTY), None)


class Knockout(models.Model):
    """One player's part in putting an entry out, at the table of that entry's last sitting."""

    entry = models.ForeignKey(TournamentEntry, models.PROTECT, related_name="knocked_out")
    by = models.ForeignKey(TournamentEntry, models.PROTECT, related_name="knockouts")
    hand_number = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Entry {self.entry_id}, by entry {self.by_id}"


class TournamentAnswer(Answer):
    occasion = models.ForeignKey(Tournament, models.CASCADE, related_name="answers", db_index=False)


class Purchase(models.Model):
    """What an entry paid for its chips, which is 0 in a freeroll."""

    class Kind(models.TextChoices):
        ENTRY = "entry"
        REBUY = "rebuy"
        ADD_ON = "add_on", "Add-on"

    entry = models.ForeignKey(TournamentEntry, models.PROTECT, related_name="purchases")
    kind = models.CharField(max_length=10, choices=Kind)
    key = models.CharField(max_length=120, unique=True)  # of the request, and of its entry in the ledger
    price = models.PositiveIntegerField()  # for the pool
    fee = models.PositiveIntegerField()
    bounty = models.PositiveIntegerField(default=0, db_default=0)
    chips = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.key


class Payout(models.Model):
    """Chips owed to a player: written when that is decided, and paid by a task."""

    class Kind(models.TextChoices):
        PRIZE = "prize"
        REFUND = "refund"  # a withdrawal, or a share of a canceled tournament
        BOUNTY = "bounty"  # another entry's, or its own back

    entry = models.ForeignKey(TournamentEntry, models.PROTECT, related_name="payouts")
    bounty_of = models.ForeignKey(TournamentEntry, models.PROTECT, null=True, related_name="+", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    amount = models.PositiveBigIntegerField()  # from the pool, or from the bounties
    fee = models.PositiveIntegerField(default=0)  # given back besides
    due_at = Timestamp(editable=False)
    paid_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=Q(paid_at=None), name="payouts_due")]
        constraints = [
            models.UniqueConstraint(fields=["entry"], condition=Q(bounty_of=None), name="one_payout_an_entry"),
            models.UniqueConstraint(fields=["bounty_of", "entry"], name="one_share_of_a_bounty"),
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def is_won_bounty(self) -> bool:
        return self.bounty_of_id not in (None, self.entry_id)

    @property
    def key(self) -> str:
        return f"bounty:{self.bounty_of_id}:{self.entry_id}" if self.bounty_of_id else f"payout:{self.entry_id}"
