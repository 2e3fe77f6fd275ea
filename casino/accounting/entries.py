"""Reading the journal: entries with their lines, in the order of their numbers."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery

from casino.ledger.audit import FLOWS
from casino.ledger.models import Account, Entry, Folio, Line

BATCH = 200  # entries. Few enough that reading them never holds up a process's tables for long


class Posting(NamedTuple):
    account: str
    account_kind: str
    player: int | None
    purpose: str
    amount: int
    balance: int


class Posted(NamedTuple):
    number: int
    day: date
    id: int
    key: str
    kind: str
    posted_at: datetime
    actor: int | None
    memo: str
    lines: list[Posting]


def read(first: int, last: int) -> list[Posted]:
    return load(find(first, last))


def batches(first: int, last: int) -> Iterator[list[Posted]]:
    """Holds no transaction or cursor between them, and needs none: numbered entries never change."""
    for start in range(first, last + 1, BATCH):
        yield read(start, min(start + BATCH - 1, last))


def find(
    first: int, last: int, kind: str = "", account_kind: str = "", account: str = "", player: int | None = None
) -> QuerySet[Folio]:
    folios = Folio.objects.filter(number__range=(first, last)).order_by("number")
    if kind:
        folios = folios.filter(entry__kind=kind)
    if account_kind:  # the kinds of entry have an index, and the kinds of account do not
        kinds = [each for each, (sources, targets) in FLOWS.items() if account_kind in (*sources, *targets)]
        kinded = Line.objects.alias(kind=Subquery(Account.objects.filter(pk=OuterRef("account")).values("kind")))
        line = kinded.filter(entry=OuterRef("entry__key"), kind=account_kind).values("pk")[:1]
        folios = folios.alias(line=Subquery(line)).filter(entry__kind__in=kinds, line__isnull=False)
    if account:
        lines = _lines_of(code=account)
        number = Folio.objects.filter(entry__key=OuterRef("entry")).values("number")
        numbers = lines.order_by("account", "pk").values_list(Subquery(number), flat=True)
        folios = folios.filter(number__range=(numbers.first() or 0, numbers.last() or last))
        folios = folios.filter(entry__key__in=lines.values("entry"))
    return folios.filter(entry__key__in=_lines_of(player=player).values("entry")) if player else folios


def _lines_of(**which: object) -> QuerySet[Line]:
    """Given the accounts' ids, the planner knows how many lines they have."""
    return Line.objects.filter(account__in=list(Account.objects.filter(**which).values_list("pk", flat=True)))


def load(folios: QuerySet[Folio]) -> list[Posted]:
    facts = [f"entry__{name}" for name in ("id", "key", "kind", "posted_at", "actor", "memo")]
    rows = list(folios.values_list("number", "day", *facts))
    lines = Line.objects.filter(entry__in=[row[3] for row in rows]).order_by("pk")
    by_key = defaultdict(list)
    columns = ("entry", "account__code", "account__kind", "account__player", "purpose", "amount", "balance")
    for line in lines.values_list(*columns):
        by_key[line[0]].append(Posting._make(line[1:]))
    return [Posted._make((*row, by_key[row[3]])) for row in rows]


def hand_of(entry: Posted) -> tuple[int, int] | None:
    """The table's id and the hand's number."""
    if entry.kind != Entry.Kind.HAND:
        return None
    _, table_id, number = entry.key.split(":")
    return int(table_id), int(number)
