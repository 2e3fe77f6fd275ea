from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import F, Q

from casino.core.db.prepared import Prepared
from casino.ledger.models import Account, Entry, Line

from . import positions
from .models import Due, DueQuerySet, PaymentNote, Position, Settlement


class Totals(NamedTuple):
    """In chips. `room` is the room's share, and negative if it has more to pay than to collect."""

    owing: int
    owed: int
    room: int
    left_out: int


def latest() -> Settlement | None:
    return Prepared(lambda: Settlement.objects.order_by("-pk")).first()


def totals(everyone: Iterable[Position]) -> Totals:
    owing = owed = left_out = 0
    for each in everyone:
        owing, owed, left_out = owing + max(-each.chips, 0), owed + max(each.chips, 0), left_out + each.left_out
    return Totals(owing, owed, owing - owed, left_out)


def dues_of(settlement: Settlement) -> DueQuerySet:
    return Due.objects.with_paid().filter(settlement=settlement).order_by("pk")


def unpaid(settlement: Settlement) -> DueQuerySet:
    return dues_of(settlement).filter(chips__gt=F("paid"))


def own_dues(player_id: int) -> DueQuerySet:
    """A player's own lines of the latest settlement."""
    newest = Settlement.objects.order_by("-pk").values("pk")[:1]
    return Due.objects.with_paid().filter(Q(payer=player_id) | Q(payee=player_id), settlement=newest).order_by("pk")


def debtors(settlement: Settlement) -> set[int]:
    """The ids of those who have a payment to make, and have not cleared their marker in some other way."""
    owing = Account.objects.filter(kind=Account.Kind.MARKER, balance__lt=0).values("player")
    return set(unpaid(settlement).filter(payer__in=owing).values_list("payer", flat=True))


def changed_since(settlement: Settlement) -> set[int | None]:
    """The players who have since paid or been paid, or had that reversed, in a way that its lines know nothing of."""
    receipts = (
        positions.receipts_since(settlement.made_at, [*positions.TRADE, Entry.Kind.REPAYMENT, Entry.Kind.SETTLEMENT])
        .exclude(kind__in=[Entry.Kind.SALE, Entry.Kind.SETTLEMENT])  # a sale is for later play
        .exclude(reverses__payment__due__settlement=settlement)
    )
    lines = Line.objects.filter(entry__in=receipts.values("entry__key"), account__player__isnull=False)
    return set(lines.values_list("account__player", flat=True))


def note_of(player_id: int | None) -> str:
    return PaymentNote.objects.filter(player=player_id).values_list("text", flat=True).first() or ""


def notes_of(player_ids: Iterable[int | None]) -> dict[int | None, str]:
    """With the room's, under None."""
    notes = PaymentNote.objects.filter(Q(player=None) | Q(player__in=set(filter(None, player_ids))))
    return dict(notes.values_list("player", "text"))
