"""Audits each settlement against its positions, and each payment against the ledger."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import F, Sum

from casino.cashier.models import Receipt
from casino.ledger.models import Entry, Line

from .models import Due, Payment, Settlement

Moves = dict[int | None, int]  # chips by player, and the room's under None


def problems() -> Iterator[str]:
    for settlement in Settlement.objects.order_by("pk"):
        yield from _proposal(settlement)
    for due in Due.objects.with_paid().filter(chips__lt=F("paid")):
        yield f"{due} has been paid more than in full."
    yield from _payments()
    set_offs = Line.objects.filter(entry__kind=Entry.Kind.SET_OFF).values_list("entry", "account__player")
    for key in sorted({key for key, *_ in set_offs.annotate(net=Sum("amount")).exclude(net=0)}):
        yield f"Entry {key} moves chips between players."


def _proposal(settlement: Settlement) -> Iterator[str]:
    left = Counter[int | None](dict(settlement.positions.values_list("player", "chips")))
    left[None] = -left.total()
    for payer, payee, chips in settlement.dues.values_list("payer", "payee", "chips"):
        left.update({payer: chips, payee: -chips})
    if any(left.values()):
        yield f"{settlement}: its payments do not add up to what each party owed or was owed."


def _payments() -> Iterator[str]:
    for receipt in Receipt.objects.filter(kind=Entry.Kind.SETTLEMENT, payment=None):
        yield f"{receipt} is no settlement's payment."
    posted: dict[int, Moves] = defaultdict(dict)
    lines = Line.objects.filter(entry__kind=Entry.Kind.SETTLEMENT).values_list("entry__receipt", "account__player")
    for number, player, chips in lines.annotate(Sum("amount")):
        posted[number][player] = chips
    for number, payer, payee, chips in Payment.objects.values_list("receipt", "due__payer", "due__payee", "chips"):
        if posted[number] != {payer: chips, payee: -chips}:
            yield f"Receipt {number} did not move its payment's chips from the payee to the payer."
