"""What moved in a range of the journal, as every report states it.

A reversal counts against the kind of entry that it reverses, on the day that it is posted. Money is exact to the cent.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from django.db.models import OuterRef, QuerySet, Subquery

from casino.accounting import cents
from casino.cashier.models import Receipt
from casino.cashier.money import ZERO
from casino.core.db.prepared import Prepared
from casino.ledger.journal import of_its_entry
from casino.ledger.models import Account, Entry

from .subtotals import JournalRange

Key = TypeVar("Key")
UNDOING = (Entry.Kind.REVERSAL, Entry.Kind.OVER_SHORT)  # an over or short is undone by another


class ReversedLine(NamedTuple):
    """A line of a reversal."""

    number: int  # of its entry
    posted_as: str
    counts_as: str  # the kind of entry that it reverses
    account_kind: str
    player: int | None
    amount: int


class OverShort(NamedTuple):
    number: int  # of its entry
    undoes: bool
    cents: Decimal  # what its whole chips leave over


@dataclass
class Sides:
    """Debits and credits, net of reversals. The journal's own sums of each are greater by `reversed`."""

    debits: Any = 0
    credits: Any = 0
    reversed: Any = 0

    def add(self, amount: int | Decimal) -> None:
        self.debits += max(-amount, 0)
        self.credits += max(amount, 0)

    def undo(self, amount: int | Decimal) -> None:
        """A credit that reverses a debit lowers the debits, and the other way round."""
        self.debits -= max(amount, 0)
        self.credits -= max(-amount, 0)
        self.reversed += abs(amount)


@dataclass
class Flows:
    """Each method takes kinds of account and, optionally, kinds of entry. A credit is positive."""

    journal: JournalRange
    chip_value: Decimal
    reversals: list[ReversedLine]
    overs_and_shorts: list[OverShort]

    def net(self, *account_kinds: str, entry_kinds: Collection[str] | None = None) -> int:
        return sum(each.credits - each.debits for each in self._chosen(account_kinds, entry_kinds))

    def reversed(self, *account_kinds: str, entry_kinds: Collection[str] | None = None) -> int:
        """How many chips reversals moved, whichever way. `net` has allowed for them."""
        return sum(each.reversed for each in self._chosen(account_kinds, entry_kinds))

    def money(self, *account_kinds: str, entry_kinds: Collection[str] | None = None) -> Decimal:
        """`net`, in money and to the cent."""
        counted = entry_kinds is None or Entry.Kind.OVER_SHORT in entry_kinds
        odd = sum((each.cents for each in self.overs_and_shorts if counted), ZERO)
        chips = {kind: self.net(kind, entry_kinds=entry_kinds) for kind in account_kinds}
        return sum((cents.worth(kind, net, odd, self.chip_value) for kind, net in chips.items()), ZERO)

    def opening_money(self, account_kind: str) -> Decimal:
        odd = self._cents_before if account_kind in cents.SIGNS else ZERO
        return cents.worth(account_kind, self.journal.opening(account_kind), odd, self.chip_value)

    def closing_money(self, account_kind: str) -> Decimal:
        return self.opening_money(account_kind) + self.money(account_kind)

    def sides(self, account_kind: str) -> Sides:
        chosen = list(self._chosen([account_kind], None))
        return Sides(*(sum(getattr(each, side) for each in chosen) for side in ("debits", "credits", "reversed")))

    def sides_money(self, account_kind: str) -> Sides:
        money = Sides(*(chips * self.chip_value for chips in vars(self.sides(account_kind)).values()))
        if sign := cents.SIGNS.get(account_kind):
            for each in self.overs_and_shorts:
                (money.undo if each.undoes else money.add)(sign * each.cents)
        return money

    def _chosen(self, account_kinds: Collection[str], entry_kinds: Collection[str] | None) -> Iterator[Sides]:
        for account_kind in account_kinds:
            for entry_kind, sides in self._sides[account_kind].items():
                if entry_kinds is None or entry_kind in entry_kinds:
                    yield sides

    @cached_property
    def _sides(self) -> dict[str, dict[str, Sides]]:
        """By kind of account, and then of entry."""
        found: dict[str, dict[str, Sides]] = defaultdict(partial(defaultdict, Sides))
        for (account_kind, entry_kind), sums in self.journal.totals.items():
            found[account_kind][entry_kind] = Sides(*sums)
        for line in self.reversals:
            posted = found[line.account_kind][line.posted_as]
            posted.debits -= max(-line.amount, 0)
            posted.credits -= max(line.amount, 0)
            found[line.account_kind][line.counts_as].undo(line.amount)
        return found

    @cached_property
    def _cents_before(self) -> Decimal:
        return cents.total(_posted(cents.overs_and_shorts(), 1, self.journal.first - 1), self.chip_value)


def of(journal: JournalRange, chip_value: Decimal) -> Flows:
    return of_each({0: journal}, chip_value)[0]


def of_each(journals: Mapping[Key, JournalRange], chip_value: Decimal) -> dict[Key, Flows]:
    """The flows of many ranges, such as a year's days, in two queries."""
    if not journals:
        return {}
    first, last = min(each.first for each in journals.values()), max(each.last for each in journals.values())
    lines = reversed_lines(first, last)
    drawers = Prepared(_drawers, first, last)
    odd = sorted(OverShort(n, bool(undoes), money - chips * chip_value) for n, undoes, money, chips in drawers)
    return {key: Flows(each, chip_value, _within(lines, each), _within(odd, each)) for key, each in journals.items()}


def reversed_lines(first: int, last: int) -> list[ReversedLine]:
    """The lines of the reversals among these entries, in order. Reversals are few, so they are read on request."""
    return sorted(map(ReversedLine._make, Prepared(_reversed_lines, first, last)), key=lambda line: line.number)


def _reversed_lines(first: int, last: int) -> QuerySet[Any, Any]:
    reversals = _posted(Receipt.objects.filter(kind__in=UNDOING, reverses__isnull=False), first, last)
    account = Account.objects.filter(pk=OuterRef("entry__lines__account"))  # a join would read all of them
    owner = (Subquery(account.values(name)) for name in ("kind", "player"))
    return reversals.values_list("entry_number", "kind", "reverses__kind", *owner, "entry__lines__amount")


def _drawers(first: int, last: int) -> QuerySet[Any, Any]:
    return _posted(cents.overs_and_shorts(), first, last).values_list("entry_number", "reverses", "money", "chips")


def _posted(receipts: QuerySet[Receipt], first: int, last: int) -> QuerySet[Any]:
    """Those among these entries, each with its `entry_number`."""
    return receipts.annotate(entry_number=of_its_entry("number")).filter(entry_number__range=(first, last))


def _within(rows: list[Any], journal: JournalRange) -> list[Any]:
    start, end = (bisect_left(rows, n, key=lambda row: row.number) for n in (journal.first, journal.last + 1))
    return rows[start:end]
