"""Reading and writing a table's state. The row's version decides who was first."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from django.db import connection, transaction

from casino.core.db import sql
from gameplay.dealer import deadlines
from gameplay.dealer.effects import Effect
from gameplay.dealer.state import TableState
from tables.models import Table

from . import refresh
from .effects import carry_out
from .encoding import decode, encode

DUE = "status IN ('open', 'closing') AND due_at <= %s"
LOOK_BY = "look_at = CASE WHEN look_at <= {0} THEN look_at ELSE {0} END"  # while it is unchanged, no index is written


class StateRow(NamedTuple):
    table_id: int
    version: int
    state: bytes


class Write(NamedTuple):
    """A new state, ready to replace the version that it was made from."""

    state: bytes
    due_at: float | None
    table_id: int
    replaces: int

    @classmethod
    def of(cls, state: TableState) -> "Write":
        return cls(encode(state), deadlines.due_at(state), state.table_id, state.version - 1)


class Change(NamedTuple):
    """A dealer's finished work."""

    state: TableState
    effects: list[Effect]
    write: Write


def due_rows(table_ids: Sequence[int], now: float) -> list[StateRow]:
    where = f"id IN {sql.placeholders(table_ids)} AND {DUE}"
    rows = sql.select(f"SELECT id, version, state FROM tables_table WHERE {where}", [*table_ids, now])
    return [StateRow(*row) for row in rows]


def versions(table_ids: Collection[int]) -> dict[int, int]:
    return dict(sql.select_among("SELECT id, version FROM tables_table", "id", table_ids))


def load(table_id: int) -> TableState:
    rows = sql.select("SELECT id, version, state FROM tables_table WHERE id = %s", [table_id])
    if not rows:
        raise Table.DoesNotExist
    return restore(StateRow(*rows[0]))


def restore(row: StateRow) -> TableState:
    """The stored state, brought up to date if the table or its seats have changed since it was written."""
    stored = decode(row.state) if row.state else None
    if stored and stored.version == row.version:
        return stored
    state = refresh.current_state(row.table_id, stored)
    return state if state.version == row.version else load(row.table_id)


def commit(change: Change) -> bool:
    """Writes the new state and carries out its effects, unless someone else has written first."""
    if not change.effects:
        return _write(change.write)
    with transaction.atomic():
        if not _write(change.write):
            return False
        for effect in change.effects:
            carry_out(effect, change.state)
    return True


def write_many(writes: list[Write]) -> list[bool]:
    """Commits the states of different tables together, and says which were first. It waits for no locked row."""
    if connection.vendor == "sqlite":
        with transaction.atomic() if len(writes) > 1 else nullcontext():
            return [_write(write) for write in writes]
    values = ", ".join(["(%s, %s::float8, %s, %s)"] * len(writes))
    ids = [write.table_id for write in writes]
    written = sql.select(
        "UPDATE tables_table t SET state = new.state, due_at = new.due_at, version = t.version + 1, "
        f"{LOOK_BY.format('new.due_at')} "
        f"FROM (VALUES {values}) new (state, due_at, id, version) WHERE (t.id, t.version) = (new.id, new.version) "
        f"AND t.id = ANY(ARRAY(SELECT id FROM tables_table WHERE id IN {sql.placeholders(ids)} "
        "FOR NO KEY UPDATE SKIP LOCKED)) RETURNING t.id",
        [*(value for write in writes for value in write), *ids],
    )
    return [(table_id,) in written for table_id in ids]


def _write(write: Write) -> bool:
    changes = f"{LOOK_BY.format('%s')}, state = %s, due_at = %s, version = version + 1"
    update = f"UPDATE tables_table SET {changes} WHERE id = %s AND version = %s"
    return bool(sql.change(update, (write.due_at, write.due_at, *write)))
