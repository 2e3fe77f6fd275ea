"""Sums of any range of the journal, in a time that does not grow with it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from django.db.models import Max, Min, OuterRef, Q, QuerySet, Subquery, Sum

from casino.accounting.models import Subtotal
from casino.core.db.prepared import Prepared
from casino.ledger.models import ClosedDay, JournalPosition, Line

PAGE = 250  # entries

Totals = dict[tuple[str, str], tuple[int, int]]  # debits and credits, by account kind and entry kind


def save_full_pages(last: int) -> None:
    subtotal = page_before(last)
    while subtotal.number + PAGE <= last:
        subtotal = add_lines(subtotal, subtotal.number + PAGE)
        subtotal.save(force_insert=True)


def end_page(last: int) -> None:
    """Saves the subtotal at this entry, however short its page is."""
    if (before := page_before(last)).number < last:
        add_lines(before, last).save(force_insert=True)


def page_before(number: int) -> Subtotal:
    """The latest saved subtotal at or before this entry."""
    return Prepared(lambda n: Subtotal.objects.filter(number__lte=n).order_by("-number"), number).first() or blank()


def subtotal_at(number: int) -> Subtotal:
    return add_lines(page_before(number), number)


def blank() -> Subtotal:
    return Subtotal(number=0, last_line=0, totals=[])


def add_lines(before: Subtotal, number: int) -> Subtotal:
    """The subtotal at `number`, from an earlier one and the lines since."""
    if number == before.number:
        return before
    totals = _totals(before)
    page = Prepared(_sums_between, before.number, number)
    for account_kind, entry_kind, net, given, *_ in page:
        debited, credited = totals.get((account_kind, entry_kind), (0, 0))
        totals[account_kind, entry_kind] = (debited + given - net, credited + given)
    return Subtotal(
        number=number,
        earliest=min((at for *_, at, _, _ in page), default=before.earliest),
        first_line=min((first for *_, first, _ in page), default=0),
        last_line=max([before.last_line, *(last for *_, last in page)]),
        totals=[[*kinds, *sums] for kinds, sums in sorted(totals.items())],
    )


@dataclass
class JournalRange:
    """The entries numbered from `first` to `last`."""

    first: int
    last: int

    @cached_property
    def before(self) -> Subtotal:
        return subtotal_at(self.first - 1)

    @cached_property
    def after(self) -> Subtotal:
        return subtotal_at(self.last)

    @cached_property
    def totals(self) -> Totals:
        start = _totals(self.before)
        return {
            kinds: (debits - start.get(kinds, (0, 0))[0], credits - start.get(kinds, (0, 0))[1])
            for kinds, (debits, credits) in _totals(self.after).items()
        }

    def since(self, first: int) -> "JournalRange":
        """The part of the range from this entry on."""
        if first <= self.first:
            return self
        end = JournalRange(first, self.last)
        end.after = self.after
        return end

    def opening(self, *account_kinds: str) -> int:
        return sum(credits - debits for kind, _, debits, credits in self.before.totals if kind in account_kinds)

    def closing(self, *account_kinds: str) -> int:
        return self.opening(*account_kinds) + self.net(*account_kinds)

    def net(self, *account_kinds: str, entry_kinds: Collection[str] | None = None) -> int:
        return sum(
            credits - debits
            for (account_kind, entry_kind), (debits, credits) in self.totals.items()
            if account_kind in account_kinds and (entry_kinds is None or entry_kind in entry_kinds)
        )

    @cached_property
    def line_ids(self) -> tuple[int, int]:
        """Bounds for the ids of its lines. A few lines of nearby entries may also lie between them."""
        pages = Subtotal.objects.filter(number__range=(self.first, self.last))
        lowest = min(pages.aggregate(pk=Min("first_line", default=2**62))["pk"], self.after.first_line or 0)
        return lowest, self.after.last_line

    def lines(self) -> QuerySet[Line]:
        """Filter these by account. Their entry's `number` is a subquery, since a join would read every entry."""
        number = Subquery(JournalPosition.objects.filter(entry__key=OuterRef("entry")).values("number"))
        return Line.objects.alias(number=number).filter(pk__range=self.line_ids, number__range=(self.first, self.last))


def of_days(days: Collection[ClosedDay]) -> dict[date, JournalRange]:
    """Each day's entries, with their subtotals loaded in one query."""
    ranges = {day.date: JournalRange(day.first_number, day.last_number) for day in days}
    saved = Subtotal.objects.in_bulk({number for each in ranges.values() for number in (each.first - 1, each.last)})
    for each in ranges.values():
        each.before = saved.get(each.first - 1) or each.before
        each.after = saved.get(each.last) or each.after
    return ranges


def _sums_between(after: int, last: int) -> QuerySet[Any, Any]:
    lines = Line.objects.filter(entry__position__number__gt=after, entry__position__number__lte=last)
    groups = lines.values_list("account__kind", "entry__kind")
    credits = Sum("amount", filter=Q(amount__gt=0), default=0)
    return groups.annotate(net=Sum("amount"), credits=credits, at=Min("entry__posted_at"), a=Min("pk"), z=Max("pk"))


def _totals(subtotal: Subtotal) -> Totals:
    return {(account, entry): (debits, credits) for account, entry, debits, credits in subtotal.totals}
