"""A day's revenue, cash and exceptions. They are worked out on request for the open day, and saved at its close."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import reduce
from operator import or_

from django.db.models import Exists, Min, OuterRef, Q, QuerySet, Subquery, Sum, Value
from django.db.models.functions import Coalesce, StrIndex, Substr
from django.db.models.lookups import GreaterThan

from casino.accounting.models import DayRevenue, TenderTotal
from casino.accounting.played_for import PlayedFor
from casino.auditlog.models import LogEntry
from casino.cashier.models import Fill, Receipt, Shift, Tender
from casino.cashier.money import ZERO
from casino.cashier.selectors import Takings
from casino.core.db.prepared import Prepared
from casino.ledger.journal import of_its_entry
from casino.ledger.models import Account, Entry, Line
from casino.room.models import Room, TwoPersonChange
from gameplay import phh
from gameplay.dealer.terms import terms_of
from gameplay.models import PlayedHand
from tables.models import Table
from tables.tournaments.models import Tournament

from . import balances
from .subtotals import JournalRange

CashLine = TenderTotal.Line
CashKey = tuple[str, int | None, str]  # a line, a shift and a tender
Shares = dict[int, Counter[tuple[str, PlayedFor]]]  # chips by table, and then by game and stakes

LATE = timedelta(days=1)  # how long before a day began something may have happened, and yet fall to that day
TABLES = 200  # in one query, since SQLite limits the depth of an expression
VOID = "void"
DRAWER_EXCEPTIONS = (Fill.Kind.RETURN, Fill.Kind.FLOAT)
# The kinds of exception that have no ledger entry.
LOGGED_LABELS: dict[str, str] = {VOID: "Voided hand"} | {kind.value: kind.label for kind in DRAWER_EXCEPTIONS}


def revenue(journal: JournalRange, kinds: Sequence[str] = DayRevenue.KINDS) -> list[DayRevenue]:
    touched = Line.objects.filter(account=OuterRef("pk"), pk__range=journal.line_ids).values("pk")[:1]
    accounts = Account.objects.alias(line=Subquery(touched)).filter(kind__in=kinds, line__isnull=False)
    sourced = accounts.annotate(source=Coalesce("table_id", "tournament_id")).values_list("kind", "source")
    changes = sourced.annotate(chips=balances.at(journal.after) - balances.at(journal.before))
    made = sorted((change for change in changes if change[2]), key=lambda change: change[:2])
    tables = Table.objects.defer("state").in_bulk([pk for kind, pk, _ in made if kind == Account.Kind.RAKE])
    events = Tournament.objects.in_bulk([pk for kind, pk, _ in made if kind != Account.Kind.RAKE])
    found, (by_stakes, drops) = [], _rake_by_stakes(journal, list(tables))
    for kind, pk, chips in made:
        source = (tables if kind == Account.Kind.RAKE else events).get(pk)
        name, present = (source.name, (source.game, _stakes(source))) if source else ("", ("", PlayedFor()))
        shares, dropped = (by_stakes[pk], drops[pk]) if kind == Account.Kind.RAKE else (Counter(), Counter())
        shares.pop(present, None)  # the present game gets the rest, so that the rows add up to the ledger's figure
        shares[present] = chips - shares.total()
        found += [
            DayRevenue(
                kind=kind,
                source=pk,
                name=name,
                game=game,
                played_for=stakes._asdict(),
                chips=share,
                drop=dropped[game, stakes],
            )
            for (game, stakes), share in shares.items()
            if share
        ]
    return found


def tender_totals(journal: JournalRange, starts_at: datetime, ends_at: datetime | None) -> list[TenderTotal]:
    """For a day that has not been saved yet. The open day has no end."""
    ended = Shift.objects.filter(closed_at__lt=ends_at) if ends_at else Shift.objects.exclude(closed_at=None)
    closing = ended.filter(closed_at__gte=starts_at - LATE).exclude(tender_totals__line=CashLine.SHIFT)
    return tender_totals_of(journal, set(closing.values_list("pk", flat=True)))


def tender_totals_of(journal: JournalRange, closing: Collection[int]) -> list[TenderTotal]:
    """Each receipt counts in its own day. `closing` has the ids of the shifts that closed in this one."""
    of_money = receipts_in(journal.first, journal.last).filter(~Q(tender="") | Q(kind=Entry.Kind.OVER_SHORT))
    # A shift's last receipt can commit just after the day in which it closed.
    saved = TenderTotal.objects.filter(shift=OuterRef("shift"), line=CashLine.SHIFT, day__last_number__lt=journal.first)
    rows = of_money.values_list("shift", Exists(saved), "tender", "money", "reverses", "reverses__shift")
    sums: dict[CashKey, _Drawer] = defaultdict(_Drawer)
    sums.update({(CashLine.SHIFT, shift, Tender.CASH): _Drawer() for shift in closing})
    for shift, had_closed, tender, money, reverses, reversed_shift in rows:
        drawer = sums[_cash_key(shift, had_closed or shift in closing, tender or Tender.CASH, reversed_shift)]
        if tender:
            drawer.add(money, is_reversal=bool(reverses))
        else:
            drawer.over_short += money
    numbered = Receipt.objects.alias(n=of_its_entry("number"))
    before = numbered.filter(shift__in=closing, n__lt=journal.first).exclude(tender="")
    for shift, tender, money in before.values_list("shift", "tender").annotate(Sum("money")):
        sums[CashLine.SHIFT, shift, tender].earlier = money
    totals = (TenderTotal(line=key[0], shift_id=key[1], tender=str(key[2]), **vars(each)) for key, each in sums.items())
    return sorted(totals, key=lambda total: total.place)


@dataclass
class _Drawer(Takings):
    over_short: Decimal = ZERO
    earlier: Decimal = ZERO


def _cash_key(shift: int | None, is_closed: bool, tender: str, reversed_shift: int | None) -> CashKey:
    if not shift:
        return CashLine.REVERSALS if reversed_shift else CashLine.NO_SHIFT, None, tender
    if is_closed:
        return CashLine.SHIFT, shift, tender
    return CashLine.OPEN_SHIFTS, None if tender == Tender.CASH else shift, tender


def receipts_in(first: int, last: int) -> QuerySet[Receipt]:
    return Receipt.objects.filter(entry__position__number__range=(first, last))


def logged_exceptions(starts_at: datetime, ends_at: datetime) -> QuerySet[LogEntry]:
    """The exceptions that are not yet assigned to a closed day."""
    exceptional = Q(voided_hand__isnull=False) | Q(fill__kind__in=DRAWER_EXCEPTIONS)
    return LogEntry.objects.filter(exceptional, at__gte=starts_at - LATE, at__lt=ends_at, exception=None)


def two_person(starts_at: datetime, ends_at: datetime) -> bool:
    """Whether the two-person rules were on throughout."""
    later = Prepared(lambda since: TwoPersonChange.objects.filter(at__gte=since).order_by("at", "pk"), starts_at)
    if not (change := later.first()):
        return Room.current().two_person
    return change.at >= ends_at and not change.enabled


def _stakes(source: Table | Tournament) -> PlayedFor:
    if isinstance(source, Table):
        return PlayedFor.at_table(terms_of(source))
    return PlayedFor(is_tournament=True, entry_cost=source.entry_cost)


def _rake_by_stakes(journal: JournalRange, table_ids: Collection[int]) -> tuple[Shares, Shares]:
    """All that was booked as rake, and the drop in that. A table may have changed its terms during these entries."""
    numbers = journal.lines().filter(account=OuterRef("pk")).values("entry__hand_number")
    first, last = (Subquery(numbers.order_by(order)[:1]) for order in ("pk", "-pk"))
    rakes = Account.objects.filter(kind=Account.Kind.RAKE, table_id__in=table_ids)
    spans = [Q(table=pk, number__range=span) for pk, *span in rakes.values_list("table_id", first, last)]
    # A record begins with its stakes, so one of each beginning is read.
    beginning = Substr("record", 1, StrIndex("record", Value(phh.AFTER_STAKES)))
    drop = Sum("rake", filter=GreaterThan(StrIndex("record", Value(phh.HAS_DROP)), 0), default=0)
    groups: list[tuple[int, str, int, int, int]] = []
    for start in range(0, len(spans), TABLES):
        hands = PlayedHand.objects.filter(reduce(or_, spans[start : start + TABLES]), rake__gt=0)
        sums = hands.values_list("table", beginning).annotate(chips=Sum("rake"), drop=drop, one=Min("pk"))
        groups += sums.order_by("one")
    samples = {text: pk for _, text, *_, pk in groups}
    records = dict(PlayedHand.objects.filter(pk__in=samples.values()).values_list("pk", "record"))
    dealt_at = {}
    for text, pk in samples.items():
        with suppress(phh.BadRecord):  # the audit reports it, and the day must close all the same
            [(_, table)] = phh.hands_in(records[pk].encode())
            dealt_at[text] = phh.read(table).stakes
    found: Shares = defaultdict(Counter)
    drops: Shares = defaultdict(Counter)
    for table_id, text, chips, dropped, _ in groups:
        if stakes := dealt_at.get(text):
            found[table_id][stakes.game, PlayedFor.at_table(stakes)] += chips
            drops[table_id][stakes.game, PlayedFor.at_table(stakes)] += dropped
    return found, drops
