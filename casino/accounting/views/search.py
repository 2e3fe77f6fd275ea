"""Finds the latest entries of a kind, an account or a player, without reading the others."""

from django.db.models import F, OuterRef, QuerySet, Subquery

from casino.accounting import entries
from casino.accounting.entries import PostedEntry
from casino.accounting.rollup.subtotals import JournalRange
from casino.ledger.audit import FLOWS
from casino.ledger.models import Account, Entry, JournalPosition, Line

MOST_LINES = 10_000  # looked at in one step


def latest(
    first: int, last: int, count: int, kind: str = "", account_kind: str = "", account: str = "", player: int = 0
) -> list[PostedEntry]:
    """The latest first, among the entries numbered from `first` to `last`."""
    positions = _of_kind(kind, account_kind).order_by("-number")
    if not (account or player):
        return entries.load(positions.filter(number__range=(first, last))[:count])
    accounts = Account.objects.filter(code=account) if account else Account.objects.filter(player=player)
    if account and player:
        accounts = accounts.filter(player=player)
    elif player and kind not in ("", Entry.Kind.HAND):  # it touched their wallet or their hold
        accounts = accounts.exclude(kind=Account.Kind.STACK)
    ids, numbers, lines_back = list(accounts.values_list("pk", flat=True)), list[int](), 3 * count
    while len(numbers) < count and last >= first:
        recent = _last_part(JournalRange(first, last), ids, lines_back)
        lines = recent.lines().filter(account__in=ids).annotate(number=F("number"))
        touching = positions.filter(number__in=set(lines.values_list("number", flat=True)))
        numbers += touching.values_list("number", flat=True)[: count - len(numbers)]
        last, lines_back = recent.first - 1, min(4 * lines_back, MOST_LINES)
    return entries.load(JournalPosition.objects.filter(number__in=numbers).order_by("-number"))


def _of_kind(kind: str, account_kind: str) -> QuerySet[JournalPosition]:
    positions = JournalPosition.objects.filter(entry__kind=kind) if kind else JournalPosition.objects.all()
    if not account_kind:
        return positions
    # The kinds of entry have an index, and the kinds of account do not.
    kinds = [each for each, (sources, targets) in FLOWS.items() if account_kind in (*sources, *targets)]
    kinded = Line.objects.alias(kind=Subquery(Account.objects.filter(pk=OuterRef("account")).values("kind")))
    line = kinded.filter(entry=OuterRef("entry__key"), kind=account_kind).values("pk")[:1]
    return positions.alias(line=Subquery(line)).filter(entry__kind__in=kinds, line__isnull=False)


def _last_part(journal: JournalRange, account_ids: list[int], lines: int) -> JournalRange:
    """The last part of a range, with about this many lines of these accounts."""
    theirs = Line.objects.filter(account__in=account_ids, pk__lte=journal.after.last_line)
    oldest = theirs.order_by(-F("pk")).values("pk")[lines : lines + 1]  # negated, to use the accounts' index
    number = JournalPosition.objects.filter(entry__lines__in=oldest).values_list("number", flat=True)[:1]
    return journal.since(min(number[0], journal.last)) if number else journal
