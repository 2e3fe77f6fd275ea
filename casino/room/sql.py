"""Plain SQL for the statements that run on every action or hand, where building a query costs more than running it."""

from collections.abc import Sequence
from typing import Any

from django.db import connection

Row = tuple[Any, ...]


def select(statement: str, params: Sequence[Any] = ()) -> list[Row]:
    with connection.cursor() as cursor:
        cursor.execute(statement, params)
        return list(cursor.fetchall())


def change(statement: str, params: Sequence[Any] = ()) -> int:
    """Returns the number of rows changed."""
    with connection.cursor() as cursor:
        cursor.execute(statement, params)
        return int(cursor.rowcount)


def insert(target: str, rows: Sequence[Row]) -> None:
    """`target` is "table (column, ...)"."""
    values = ", ".join([placeholders(rows[0])] * len(rows))
    change(f"INSERT INTO {target} VALUES {values}", [value for row in rows for value in row])


def placeholders(values: Sequence[Any]) -> str:
    return f"({', '.join(['%s'] * len(values))})"
