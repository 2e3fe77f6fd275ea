"""Ledger memos refer to a table or a tournament by id, since entries are hashed. Pages show its name."""

from collections.abc import Sequence
from typing import Protocol

from tables.models import Table
from tables.tournaments.models import Tournament


class Posted(Protocol):
    @property
    def memo(self) -> str: ...

    @property
    def table_id(self) -> int | None: ...

    @property
    def tournament_id(self) -> int | None: ...


def with_names(entries: Sequence[Posted]) -> list[str]:
    """Each entry's memo, or in its place the present name of its table or tournament. A hand has no memo."""
    with_memo = [entry for entry in entries if entry.memo]
    tables = _names(Table, {entry.table_id for entry in with_memo})
    tournaments = _names(Tournament, {entry.tournament_id for entry in with_memo})
    return [
        entry.memo and (tables.get(entry.table_id) or tournaments.get(entry.tournament_id) or entry.memo)
        for entry in entries
    ]


def _names(model: type[Table | Tournament], ids: set[int | None]) -> dict[int | None, str]:
    return dict(model.objects.filter(pk__in=[pk for pk in ids if pk]).values_list("pk", "name"))
