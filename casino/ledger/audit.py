"""Audits the ledger from its lines, trusting no stored balance and no trigger."""

from collections.abc import Iterator

from django.db.models import Count, F, Max, Q, Sum, Window

from casino.core.console.progress import progress
from casino.core.db import sql

from . import journal
from .models import Account, ClosedDay, Entry, JournalPosition, Line

CAGE, WALLET, STACK, RAKE = Account.Kind.CAGE, Account.Kind.WALLET, Account.Kind.STACK, Account.Kind.RAKE
HOLD, PROMOTIONS, ADJUSTMENTS = Account.Kind.HOLD, Account.Kind.PROMOTIONS, Account.Kind.ADJUSTMENTS
POOL, FEES, OVERLAY = Account.Kind.PRIZE_POOL, Account.Kind.FEES, Account.Kind.OVERLAY
MARKER, BAD_DEBTS = Account.Kind.MARKER, Account.Kind.BAD_DEBTS
BOUNTIES, FUND = Account.Kind.BOUNTIES, Account.Kind.SEASON_FUND
COMPENSATION = Account.Kind.COMPENSATION
REVERSIBLE = [WALLET, CAGE, PROMOTIONS, COMPENSATION, ADJUSTMENTS, MARKER, BAD_DEBTS]

# For each kind of entry, the kinds of account that it may take from and give to.
FLOWS = {
    Entry.Kind.SALE: ([CAGE], [WALLET]),
    Entry.Kind.BUY_IN: ([WALLET], [STACK]),
    Entry.Kind.TOP_UP: ([WALLET], [STACK]),
    Entry.Kind.CASH_OUT: ([STACK], [WALLET]),
    Entry.Kind.HAND: ([STACK], [STACK, RAKE]),
    Entry.Kind.REDEMPTION: ([WALLET, HOLD], [CAGE]),
    Entry.Kind.HOLD: ([WALLET], [HOLD]),
    Entry.Kind.RELEASE: ([HOLD], [WALLET]),
    Entry.Kind.PROMOTION: ([PROMOTIONS], [WALLET]),
    Entry.Kind.COMPENSATION: ([COMPENSATION], [WALLET]),
    Entry.Kind.ADJUSTMENT: ([WALLET, ADJUSTMENTS], [WALLET, ADJUSTMENTS]),
    Entry.Kind.REVERSAL: (REVERSIBLE, REVERSIBLE),
    Entry.Kind.OVER_SHORT: ([CAGE, Account.Kind.OVER_SHORT], [CAGE, Account.Kind.OVER_SHORT]),
    Entry.Kind.OPENING: ([Account.Kind.OPENING], [WALLET]),
    Entry.Kind.ENTRY: ([WALLET], [POOL, FEES, BOUNTIES]),
    Entry.Kind.REBUY: ([WALLET], [POOL]),
    Entry.Kind.ADD_ON: ([WALLET], [POOL]),
    Entry.Kind.OVERLAY: ([OVERLAY], [POOL]),
    Entry.Kind.PRIZE: ([POOL], [WALLET]),
    Entry.Kind.REFUND: ([POOL, FEES, BOUNTIES, FUND], [WALLET]),
    Entry.Kind.BOUNTY: ([BOUNTIES], [WALLET]),
    Entry.Kind.FUND: ([POOL, FUND], [POOL, FUND, ADJUSTMENTS]),
    Entry.Kind.SEASON_PRIZE: ([FUND], [WALLET]),
    Entry.Kind.MARKER: ([MARKER], [WALLET]),
    Entry.Kind.REPAYMENT: ([WALLET], [MARKER]),
    Entry.Kind.COLLECTION: ([CAGE], [MARKER]),
    Entry.Kind.WRITE_OFF: ([BAD_DEBTS], [MARKER]),
    Entry.Kind.SET_OFF: ([WALLET], [MARKER]),
    Entry.Kind.SETTLEMENT: ([WALLET, MARKER, CAGE], [WALLET, MARKER, CAGE]),
}
# The kinds that may touch several players. The cashier's audit checks the last three against its records.
SHARED = [Entry.Kind.HAND, Entry.Kind.OPENING, Entry.Kind.SET_OFF, Entry.Kind.SETTLEMENT, Entry.Kind.REVERSAL]


def problems() -> Iterator[str]:
    for proof in progress([_entries, _flows, _references, _balances, _running_balances], "Checking the ledger"):
        yield from proof()
    yield from _journal()


def _entries() -> Iterator[str]:
    totals = Entry.objects.values_list("key").annotate(total=Sum("lines__amount"))
    for key, total in totals.filter(~Q(total=0) | Q(total=None)):
        yield f"Entry {key} has no lines." if total is None else f"Entry {key} is out of balance by {total:,}."
    orphans = (
        "SELECT DISTINCT entry_key FROM ledger_line WHERE NOT EXISTS (SELECT 1 FROM ledger_entry WHERE key = entry_key)"
    )
    for (key,) in sql.select(orphans):
        yield f"Entry {key} is missing, though its lines remain."


def _flows() -> Iterator[str]:
    allowed = Q(entry__kind=Entry.Kind.OVER_SHORT, amount=0)  # a drawer can be out by less than a chip
    for kind, (sources, targets) in FLOWS.items():
        takes, gives = Q(amount__lt=0, account__kind__in=sources), Q(amount__gt=0, account__kind__in=targets)
        allowed |= Q(entry__kind=kind) & (takes | gives)
    for key, code in Line.objects.exclude(allowed).values_list("entry__key", "account__code"):
        yield f"Entry {key} moves chips of {code} in a way that its kind never does."
    owners = Entry.objects.exclude(kind__in=SHARED).annotate(players=Count("lines__account__player", distinct=True))
    for key in owners.filter(players__gt=1).values_list("key", flat=True):
        yield f"Entry {key} moves chips between players outside a hand."


def _references() -> Iterator[str]:
    """Checks entries' references, except those of hands, which are checked as the hands are replayed."""
    differs = Q()
    for name in ("table_id", "tournament_id"):
        same = Q(**{f"entry__{name}": F(f"account__{name}"), f"entry__{name}__isnull": False})
        differs |= Q(**{f"account__{name}__isnull": False}) & ~same
    lines = Line.objects.filter(differs).exclude(entry__kind=Entry.Kind.HAND)
    for key, code in lines.values_list("entry", "account__code"):
        yield f"Entry {key} does not name the table or tournament of {code}."


def _balances() -> Iterator[str]:
    accounts = Account.objects.annotate(total=Sum("lines__amount", default=0))
    for code, balance, total in accounts.exclude(balance=F("total")).values_list("code", "balance", "total"):
        yield f"Account {code} shows {balance:,}, but its lines add up to {total:,}."


def _running_balances() -> Iterator[str]:
    running = Line.objects.annotate(running=Window(Sum("amount"), partition_by="account", order_by="id"))
    for key, code in running.exclude(balance=F("running")).values_list("entry", "account__code"):
        yield f"The running balance of {code} is wrong at entry {key}."
    overdrawn = Line.objects.filter(balance__lt=0, account__may_overdraw=False)
    for key, code in overdrawn.values_list("entry", "account__code"):
        yield f"Entry {key} overdraws {code}."


def _journal() -> Iterator[str]:
    """Checks that it has no gaps, and that the closed days follow one another."""
    found = JournalPosition.objects.aggregate(
        count=Count("pk"), last=Max("number", default=0), settled_id=Max("settled_id", default=0)
    )
    if found["count"] != found["last"]:
        yield f"The journal is numbered up to {found['last']:,}, but holds {found['count']:,} entries."
    for key in Entry.objects.filter(position=None, pk__lte=found["settled_id"]).values_list("key", flat=True):
        yield f"Entry {key} is missing from the journal."
    before = None
    for day in progress(ClosedDay.objects.order_by("date"), "Checking days"):
        yield from _day(day, before)
        before = day
    later = JournalPosition.objects.filter(number__gt=before.last_number if before else 0)
    if set(later.values_list("day", flat=True).distinct()) - {journal.open_day()}:
        yield "The journal has entries in a day that is neither closed nor open."


def _day(day: ClosedDay, before: ClosedDay | None) -> Iterator[str]:
    follows = (before.date + journal.DAY, before.ends_at, before.last_number + 1) if before else None
    if (day.date, day.starts_at, day.first_number) != (follows or (day.date, day.starts_at, 1)):
        yield f"{day} does not start where the day before it ended."
    positions = JournalPosition.objects.filter(number__range=(day.first_number, day.last_number), day=day.date)
    if positions.count() != day.entry_count:
        yield f"{day} does not hold the entries that it closed with."
