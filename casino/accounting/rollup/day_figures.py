"""What a day's reports need besides its entries. The open day is asked afresh, and a closed one keeps its answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.db.models import OuterRef, Q, QuerySet, Subquery, Sum

from casino.accounting.models import DayRevenue, TenderTotal
from casino.auditlog.actions import Action
from casino.cashier.models import Fill, Receipt, Shift, Tender
from casino.cashier.money import ZERO
from casino.cashier.selectors import takings as by_tender
from casino.cashier.shifts import ACTIONS
from casino.ledger.models import Account, Entry, Line
from casino.room.models import LogEntry, Room
from gameplay.models import PlayedHand
from gameplay.phh.record import VARIANTS
from tables.models import Table
from tables.tournaments.models import Tournament

from . import balances
from .subtotals import JournalRange

LATE = timedelta(days=1)  # how long before a day began something may have happened, and yet fall to that day
VOID = "void"
# The kinds of exception that have no entry, each with its action in the staff log.
LOGGED: dict[str, str] = {VOID: Action.TABLE_HAND_VOIDED} | {
    kind.value: ACTIONS[kind] for kind in (Fill.Kind.FLOAT, Fill.Kind.RETURN)
}
LOGGED_LABELS: dict[str, str] = {VOID: "Voided hand"} | {kind.value: kind.label for kind in Fill.Kind if kind in LOGGED}


def revenue(journal: JournalRange, starts_at: datetime, kinds: Sequence[str] = DayRevenue.KINDS) -> list[DayRevenue]:
    touched = Line.objects.filter(account=OuterRef("pk"), pk__range=journal.line_ids).values("pk")[:1]
    accounts = Account.objects.alias(line=Subquery(touched)).filter(kind__in=kinds, line__isnull=False)
    changes = accounts.values_list("code").annotate(chips=balances.at(journal.after) - balances.at(journal.before))
    made = [(*code.split(":"), chips) for code, chips in changes if chips]
    tables = Table.objects.only("name", "game").in_bulk([pk for kind, pk, _ in made if kind == Account.Kind.RAKE])
    events = Tournament.objects.only("name", "game").in_bulk([pk for kind, pk, _ in made if kind != Account.Kind.RAKE])
    edits = LogEntry.objects.filter(at__gte=starts_at - LATE, target_type="tables.table", before__has_key="game")
    changed = set(edits.values_list("target_id", flat=True))
    found = []
    for kind, pk, chips in sorted(made):
        source = (tables if kind == Account.Kind.RAKE else events).get(int(pk))
        name, game = (source.name, source.game) if source else ("", "")
        games = _rake_by_game(journal, int(pk)) if kind == Account.Kind.RAKE and pk in changed else {game: chips}
        found += [DayRevenue(kind=kind, source=int(pk), name=name, game=each, chips=games[each]) for each in games]
    return found


def tender_totals(journal: JournalRange, starts_at: datetime, ends_at: datetime) -> Iterator[TenderTotal]:
    """A shift counts whole in the day that it closes. Until then its count is blind, and its takings unshown."""
    shifts = Shift.objects.filter(closed_at__gte=starts_at - LATE, closed_at__lt=ends_at, tender_totals=None)
    for shift in shifts.order_by("pk"):
        yield from tender_totals_of(shift, shift.receipts.all())
    yield from tender_totals_of(None, receipts_in(journal.first, journal.last).filter(shift=None))


def tender_totals_of(shift: Shift | None, receipts: QuerySet[Receipt]) -> Iterator[TenderTotal]:
    """Outside any shift, the over or short is what was undone of earlier ones."""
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
    return LogEntry.objects.filter(action__in=LOGGED.values(), at__gte=starts_at - LATE, at__lt=ends_at, exception=None)


def two_person(starts_at: datetime, ends_at: datetime) -> bool:
    """Whether the rules were on throughout. Each line of the log says how they stood, and a switch how they had."""
    log = LogEntry.objects.filter(at__gte=starts_at).order_by("at")
    if log.filter(Q(two_person=False) | Q(before__two_person=False), at__lt=ends_at).exists():
        return False
    next_switch = log.filter(at__gte=ends_at, target_type="room.room", before__has_key="two_person").first()
    return bool(next_switch.before["two_person"]) if next_switch else Room.current().two_person


def _rake_by_game(journal: JournalRange, table_id: int) -> Counter[str]:
    """For a table that has changed its game: each hand's record says which it was."""
    raked = journal.lines().filter(account__code=f"rake:{table_id}")
    rake = {int(str(key).split(":")[-1]): chips for key, chips in raked.values_list("entry", "amount")}
    hands = PlayedHand.objects.filter(table=table_id, number__range=(min(rake), max(rake)))
    games: Counter[str] = Counter()
    for game, variant in VARIANTS.items():
        for number in hands.filter(record__regex=rf"variant = .{variant}\W").values_list("number", flat=True):
            games[game.value] += rake.get(number, 0)
    return games
