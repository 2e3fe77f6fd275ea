"""Plain SQL for the statements that run on every action or hand, where building a query costs more than running it."""

import json
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any

import psycopg
from django.db import connections
from django.db.backends.utils import CursorWrapper
from psycopg.types.numeric import Int8BinaryDumper, Int8Dumper

Row = tuple[Any, ...]


def select(statement: str, params: Sequence[Any] = ()) -> list[Row]:
    return list(_execute(statement, params).fetchall())


def select_among(statement: str, column: str, values: Collection[int] | Collection[str]) -> list[Row]:
    """The rows whose column holds one of any number of values. The statement has no WHERE of its own."""
    if not values:
        return []
    if connections["default"].vendor == "postgresql":
        return select(f"{statement} WHERE {column} = ANY(%s)", [list(values)])
    return select(f"{statement} WHERE {column} IN (SELECT value FROM json_each(%s))", [json.dumps(list(values))])


def change(statement: str, params: Sequence[Any] = ()) -> int:
    """Returns the number of rows changed."""
    return int(_execute(statement, params).rowcount)


def insert(target: str, rows: Sequence[Row], *, skip_conflicts: bool = False) -> None:
    """`target` is "table (column, ...)"."""
    values = ", ".join([placeholders(rows[0])] * len(rows))
    on_conflict = " ON CONFLICT DO NOTHING" if skip_conflicts else ""
    change(f"INSERT INTO {target} VALUES {values}{on_conflict}", [value for row in rows for value in row])


def load(target: str, rows: Iterable[Sequence[Any]]) -> None:
    """`insert`, for any number of rows."""
    with connections["default"].cursor() as cursor:
        if cursor.db.vendor == "postgresql":
            with cursor.db.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES {placeholders(target.split(','))}", list(rows))


def placeholders(values: Sequence[Any]) -> str:
    return f"({', '.join(['%s'] * len(values))})"


def _execute(statement: str, params: Sequence[Any]) -> CursorWrapper:
    connection = connections["default"]
    if connection.vendor == "postgresql":
        connection.ensure_connection()
        wrap = connection.make_debug_cursor if connection.queries_logged else connection.make_cursor
        cursor, statement = wrap(_preparing_cursor(connection.connection)), _numbered(statement, len(params))
    else:
        cursor = connection.cursor()
    cursor.execute(statement, params)
    return cursor


@lru_cache(maxsize=256)
def _numbered(statement: str, params: int) -> str:
    """In PostgreSQL's own placeholders. psycopg would parse a statement with over 50 parameters again on every run."""
    return statement % tuple(f"${number + 1}" for number in range(params))


@lru_cache(maxsize=64)
def _preparing_cursor(connection: psycopg.Connection[Any]) -> Any:
    """PostgreSQL plans each of its statements once. The ORM's cursors never prepare."""
    connection.prepared_max = 500
    cursor = psycopg.RawCursor(connection)
    # Or each size of number would need a plan of its own, and every list would be given the type of the first.
    for dumper in (Int8Dumper, Int8BinaryDumper):
        cursor.adapters.register_dumper(int, dumper)
    return cursor
