"""A day's revenue, cash and exceptions. They are worked out on request for the open day, and saved at its close."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from functools import reduce
from operator import or_

from django.db.models import OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from casino.accounting.models import DayRevenue, TenderTotal
from casino.auditlog.models import LogEntry
from casino.cashier.models import Fill, Receipt, Shift, Tender
from casino.cashier.money import ZERO
from casino.cashier.selectors import takings as by_tender
from casino.ledger.models import Account, Entry, Line
from casino.room.models import Room, TwoPersonChange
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
    tables = Table.objects.only("name", "game").in_bulk([pk for kind, pk, _ in made if kind == Account.Kind.RAKE])
    events = Tournament.objects.only("name", "game").in_bulk([pk for kind, pk, _ in made if kind != Account.Kind.RAKE])
    found, by_game = [], _rake_by_game(journal, list(tables))
    for kind, pk, chips in made:
        source = (tables if kind == Account.Kind.RAKE else events).get(pk)
        name, game = (source.name, source.game) if source else ("", "")
        games = by_game.get(pk, {}) if kind == Account.Kind.RAKE else {}
        games.pop(game, None)  # the present game gets the rest, so that the rows add up to the ledger's figure
        games[game] = chips - sum(games.values())
        found += [DayRevenue(kind=kind, source=pk, name=name, game=each, chips=n) for each, n in games.items() if n]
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


def _rake_by_game(journal: JournalRange, table_ids: Collection[int]) -> dict[int, dict[str, int]]:
    """By table and game, since a table may have changed its game during these entries."""
    numbers = journal.lines().filter(account=OuterRef("pk")).values("entry__hand_number")
    first, last = (Subquery(numbers.order_by(order)[:1]) for order in ("pk", "-pk"))
    rakes = Account.objects.filter(kind=Account.Kind.RAKE, table_id__in=table_ids)
    spans = [Q(table=pk, number__range=span) for pk, *span in rakes.values_list("table_id", first, last)]
    found: dict[int, dict[str, int]] = defaultdict(dict)
    for start in range(0, len(spans), TABLES):
        hands = PlayedHand.objects.filter(reduce(or_, spans[start : start + TABLES]))
        for table_id, game, chips in hands.values_list("table", "game").annotate(Sum("rake")).order_by("game"):
            found[table_id][game] = chips
    return found
