"""A day's revenue, cash and exceptions. They are worked out on request for the open day, and saved at its close."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import reduce
from operator import or_

from django.db.models import Min, OuterRef, Q, QuerySet, Subquery, Sum, Value
from django.db.models.functions import Coalesce, StrIndex, Substr

from casino.accounting.models import DayRevenue, TenderTotal
from casino.auditlog.models import LogEntry
from casino.cashier.models import Fill, Receipt, Shift, Tender
from casino.cashier.money import ZERO
from casino.cashier.selectors import takings as by_tender
from casino.ledger.models import Account, Entry, Line
from casino.room.models import Room, TwoPersonChange
from gameplay import phh
from gameplay.dealer.terms import terms_of
from gameplay.engine import wording
from gameplay.models import PlayedHand
from tables.models import Table
from tables.tournaments.models import Tournament

from . import balances
from .subtotals import JournalRange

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
    found, by_stakes = [], _rake_by_stakes(journal, list(tables))
    for kind, pk, chips in made:
        source = (tables if kind == Account.Kind.RAKE else events).get(pk)
        name, present = (source.name, (source.game, _stakes(source))) if source else ("", ("", ""))
        shares = by_stakes[pk] if kind == Account.Kind.RAKE else Counter()
        shares.pop(present, None)  # the present game gets the rest, so that the rows add up to the ledger's figure
        shares[present] = chips - shares.total()
        found += [
            DayRevenue(kind=kind, source=pk, name=name, game=game, stakes=stakes, chips=share)
            for (game, stakes), share in shares.items()
            if share
        ]
    return found


def tender_totals(journal: JournalRange, starts_at: datetime, ends_at: datetime) -> Iterator[TenderTotal]:
    """A shift counts whole in the day that it closes. Until then it is hidden, so that its count is blind."""
    shifts = Shift.objects.filter(closed_at__gte=starts_at - LATE, closed_at__lt=ends_at, tender_totals=None)
    for shift in shifts.order_by("pk"):
        yield from tender_totals_of(shift, shift.receipts.all())
    yield from tender_totals_of(None, receipts_in(journal.first, journal.last).filter(shift=None))


def tender_totals_of(shift: Shift | None, receipts: QuerySet[Receipt]) -> Iterator[TenderTotal]:
    """With no shift, `over_short` is the sum of the overs and shorts that were undone."""
    over = receipts.filter(kind=Entry.Kind.OVER_SHORT).aggregate(money=Sum("money"))["money"]
    rows = {str(row.tender): (row.receipts, row.taken, row.paid) for row in by_tender(receipts)}
    if shift or over:
        rows.setdefault(Tender.CASH.value, (0, ZERO, ZERO))
    for tender, (count, taken, paid) in sorted(rows.items()):
        over_short = over if over and tender == Tender.CASH else ZERO
        yield TenderTotal(shift=shift, tender=tender, receipts=count, taken=taken, paid=paid, over_short=over_short)


def receipts_in(first: int, last: int) -> QuerySet[Receipt]:
    return Receipt.objects.filter(entry__position__number__range=(first, last))


def logged_exceptions(starts_at: datetime, ends_at: datetime) -> QuerySet[LogEntry]:
    """The exceptions that are not yet assigned to a closed day."""
    exceptional = Q(voided_hand__isnull=False) | Q(fill__kind__in=DRAWER_EXCEPTIONS)
    return LogEntry.objects.filter(exceptional, at__gte=starts_at - LATE, at__lt=ends_at, exception=None)


def two_person(starts_at: datetime, ends_at: datetime) -> bool:
    """Whether the two-person rules were on throughout."""
    if not (change := TwoPersonChange.objects.filter(at__gte=starts_at).order_by("at", "pk").first()):
        return Room.current().two_person
    return change.at >= ends_at and not change.enabled


def _stakes(source: Table | Tournament) -> str:
    if isinstance(source, Table):
        return wording.stakes(terms_of(source))
    return f"Tournament, {source.entry_cost:,} to enter" if source.entry_cost else "Freeroll"


def _rake_by_stakes(journal: JournalRange, table_ids: Collection[int]) -> dict[int, Counter[tuple[str, str]]]:
    """By table, then game and stakes, since a table may have changed those during these entries."""
    numbers = journal.lines().filter(account=OuterRef("pk")).values("entry__hand_number")
    first, last = (Subquery(numbers.order_by(order)[:1]) for order in ("pk", "-pk"))
    rakes = Account.objects.filter(kind=Account.Kind.RAKE, table_id__in=table_ids)
    spans = [Q(table=pk, number__range=span) for pk, *span in rakes.values_list("table_id", first, last)]
    # A record begins with its stakes, so one of each beginning is read.
    beginning = Substr("record", 1, StrIndex("record", Value(phh.AFTER_STAKES)))
    groups = []
    for start in range(0, len(spans), TABLES):
        hands = PlayedHand.objects.filter(reduce(or_, spans[start : start + TABLES])).annotate(beginning=beginning)
        groups += hands.values_list("table", "beginning").annotate(Sum("rake"), one=Min("pk")).order_by("one")
    samples = {text: pk for _, text, _, pk in groups}
    records = dict(PlayedHand.objects.filter(pk__in=samples.values()).values_list("pk", "record"))
    dealt_at = {}
    for text, pk in samples.items():
        with suppress(phh.BadRecord):  # the audit reports it, and the day must close all the same
            [(_, table)] = phh.hands_in(records[pk].encode())
            dealt_at[text] = phh.read(table).stakes
    found: dict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
    for table_id, text, chips, _ in groups:
        if stakes := dealt_at.get(text):
            found[table_id][stakes.game, wording.stakes(stakes)] += chips
    return found
