"""What says that a task has work. Beat asks many conditions in one statement, so each must read only a row or two."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from django.db import connection
from django.db.models import DateTimeField, Model

from casino.core.db import sql

LATELY_SECONDS = 30

Param = Callable[[float], object]  # is given the room's time


@dataclass(frozen=True)
class Condition:
    """In SQL. It may hold when there is no work, which costs one idle task."""

    sql: str
    params: tuple[Param, ...] = ()

    def __or__(self, other: "Condition") -> "Condition":
        return Condition(f"({self.sql} OR {other.sql})", self.params + other.params)

    def __and__(self, other: "Condition") -> "Condition":
        return Condition(f"({self.sql} AND {other.sql})", self.params + other.params)

    def __invert__(self) -> "Condition":
        return Condition(f"(NOT {self.sql})", self.params)

    def values(self, now: float) -> list[object]:
        return [param(now) for param in self.params]


NEVER = Condition("false")


def ask(conditions: Sequence[Condition], now: float) -> list[bool]:
    params = [value for each in conditions for value in each.values(now)]
    [answers] = sql.select(f"SELECT {', '.join(each.sql for each in conditions)}", params)
    return [bool(answer) for answer in answers]


def exists(model: type[Model], where: str = "true", *params: Param) -> Condition:
    return Condition(f"EXISTS (SELECT 1 FROM {model._meta.db_table} WHERE {where})", params)


def reached(model: type[Model], deadline: str, where: str = "true") -> Condition:
    """Whether that time has come for some row. The column needs an index."""
    is_date = isinstance(model._meta.get_field(deadline), DateTimeField)
    earliest = f"SELECT MIN({deadline}) FROM {model._meta.db_table} WHERE {where}"
    return Condition(f"({earliest}) <= %s", (moment() if is_date else float,))


def lately(model: type[Model], stamp: str) -> Condition:
    """Whether a row has just been added."""
    return Condition(f"{newest(model, stamp)} > %s", (moment(-LATELY_SECONDS),))


def newest(model: type[Model], column: str = "id") -> str:
    """The last row's value, as SQL."""
    return f"(SELECT {column} FROM {model._meta.db_table} ORDER BY {model._meta.pk.column} DESC LIMIT 1)"


def moment(ahead: float = 0) -> Param:
    """The time, or so many seconds after it, to compare with a datetime."""
    return lambda now: connection.ops.adapt_datetimefield_value(datetime.fromtimestamp(now + ahead, UTC))
