"""Checks each closed day's hash, and every stored sum that a report reads, against the entries."""

from collections import Counter
from collections.abc import Iterable, Iterator
from operator import attrgetter

from django.db.models import Exists, OuterRef
from django.db.models.functions import Coalesce

from casino.accounting.models import DayClosing, DayRevenue, Subtotal, TenderTotal
from casino.core.console.progress import progress
from casino.core.db.prepared import Prepared
from casino.ledger.models import ClosedDay

from . import day_figures, day_hash, subtotals


def problems() -> Iterator[str]:
    previous = day_hash.NO_DAY
    for day in progress(ClosedDay.objects.order_by("date"), "Hashing days"):
        closing = DayClosing.objects.filter(day=day).first()
        digest, movements = day_hash.hash_and_movements(day, closing.previous if closing else previous)
        if not closing:
            yield f"{day} has no hash."
        else:
            if closing.previous != previous:
                yield f"{day} does not follow the hash of the day before it."
            if closing.hash != digest:
                yield f"{day} has entries that do not give its hash."
            previous = closing.hash
        saved = day.movements.values_list("account__code", "entry_kind", "amount")
        if sorted(saved) != sorted((*key, amount) for key, amount in movements.items()):
            yield f"{day} has movements that its entries do not give."
        yield from _revenue(day)
        yield from _tender_totals(day)
    yield from _subtotals()


def _revenue(day: ClosedDay) -> Iterator[str]:
    difference: Counter[tuple[str, int | None]] = Counter()
    for kind, source, chips in DayRevenue.objects.filter(day=day).values_list("kind", "source", "chips"):
        difference[kind, source] += chips
    movements = day.movements.filter(account__kind__in=DayRevenue.KINDS)
    source_id = Coalesce("account__table_id", "account__tournament_id")
    for kind, source, chips in movements.values_list("account__kind", source_id, "amount"):
        difference[kind, source] -= chips
    if any(difference.values()):
        yield f"{day} reports revenue that its entries do not give."


def _tender_totals(day: ClosedDay) -> Iterator[str]:
    saved = TenderTotal.objects.filter(day=day)
    closed = TenderTotal.objects.filter(line=TenderTotal.Line.SHIFT, shift__closed_at__isnull=False)
    earlier = closed.filter(shift=OuterRef("shift"), day__lt=day)
    closing = set(closed.filter(~Exists(earlier), day=day).values_list("shift", flat=True))
    due = day_figures.tender_totals_of(subtotals.JournalRange(day.first_number, day.last_number), closing)
    if _figures(due) != _figures(saved):
        yield f"{day} reports takings that its receipts do not give."


def _figures(rows: Iterable[TenderTotal]) -> Counter[object]:
    return Counter(map(attrgetter("line", "shift_id", "tender", *TenderTotal.FIGURES), rows))


def _subtotals() -> Iterator[str]:
    """Checks the subtotals, and stops at the first wrong one, since the rest are carried forward from it."""
    due = subtotals.blank()
    for number in progress(Subtotal.objects.order_by("number").values_list("number", flat=True), "Checking subtotals"):
        due = subtotals.add_lines(due, number)
        [kept] = Prepared(lambda at: Subtotal.objects.filter(number=at), number)
        if any(getattr(due, name) != getattr(kept, name) for name in ("earliest", "first_line", "last_line", "totals")):
            yield f"{kept} is not what the entries give."
            return
