"""Plain SQL for the statements that run on every action or hand, where building a query costs more than running it."""

from collections.abc import Sequence
from typing import Any

import psycopg
from django.db import connections
from django.db.backends.utils import CursorWrapper

Row = tuple[Any, ...]


def select(statement: str, params: Sequence[Any] = ()) -> list[Row]:
    with _cursor() as cursor:
        cursor.execute(statement, params)
        return list(cursor.fetchall())


def change(statement: str, params: Sequence[Any] = ()) -> int:
    """Returns the number of rows changed."""
    with _cursor() as cursor:
        cursor.execute(statement, params)
        return int(cursor.rowcount)


def insert(target: str, rows: Sequence[Row]) -> None:
    """`target` is "table (column, ...)"."""
    values = ", ".join([placeholders(rows[0])] * len(rows))
    change(f"INSERT INTO {target} VALUES {values}", [value for row in rows for value in row])


def placeholders(values: Sequence[Any]) -> str:
    return f"({', '.join(['%s'] * len(values))})"


def _cursor() -> CursorWrapper:
    """PostgreSQL plans each of these statements once a connection. The ORM's cursors never prepare."""
    connection = connections["default"]
    wrapper = connection.cursor()
    if connection.vendor == "postgresql":
        wrapper.cursor = psycopg.Cursor(connection.connection)
    return wrapper
