"""Reading the journal: entries with their lines, in the order of their numbers."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from django.db.models import QuerySet

from casino.core.db.prepared import Prepared
from casino.core.db.sql import Row
from casino.ledger.lines import PostedLine, of_entries
from casino.ledger.models import Entry, JournalPosition

from . import cents

BATCH = 200  # entries. Few enough to keep an export's memory small


class PostedEntry(NamedTuple):
    number: int
    day: date
    id: int
    key: str
    kind: str
    posted_at: datetime
    actor: int | None
    memo: str
    table_id: int | None
    hand_number: int | None
    tournament_id: int | None
    tender: str | None  # these three are its receipt's
    reverses: int | None
    money: Decimal | None
    lines: list[PostedLine]

    @property
    def over_short(self) -> Decimal | None:
        return self.money if self.kind == Entry.Kind.OVER_SHORT else None

    @property
    def reversed_receipt(self) -> str:
        """As that entry's memo names it."""
        return f"Receipt {self.reverses}" if self.reverses else ""

    def worth(self, line: PostedLine, chip_value: Decimal) -> Decimal:
        return line.amount * chip_value if (over := self.over_short) is None else cents.SIGNS[line.account_kind] * over


def read(first: int, last: int) -> list[PostedEntry]:
    return _with_lines(Prepared(_numbered, first, last))


def batches(first: int, last: int) -> Iterator[list[PostedEntry]]:
    """Reads each batch on its own, with no transaction, since numbered entries never change."""
    for start in range(first, last + 1, BATCH):
        yield read(start, min(start + BATCH - 1, last))


def load(positions: QuerySet[JournalPosition]) -> list[PostedEntry]:
    return _with_lines(_rows(positions))


def _numbered(first: int, last: int) -> QuerySet[JournalPosition, Row]:
    return _rows(JournalPosition.objects.filter(number__gte=first, number__lte=last).order_by("number"))


def _rows(positions: QuerySet[JournalPosition]) -> QuerySet[JournalPosition, Row]:
    columns = ("id", "key", "kind", "posted_at", "actor", "memo", "table_id", "hand_number", "tournament_id")
    fields = [f"entry__{name}" for name in (*columns, "receipt__tender", "receipt__reverses", "receipt__money")]
    return positions.values_list("number", "day", *fields)


def _with_lines(found: Iterable[Row]) -> list[PostedEntry]:
    rows = list(found)
    lines = of_entries([row[3] for row in rows])
    return [PostedEntry._make((*row, lines[row[3]])) for row in rows]
