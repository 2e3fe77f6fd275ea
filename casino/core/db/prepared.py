"""Queries of the ORM that are built once. Django takes several times as long to build a small one as to run it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from datetime import date, datetime
from functools import lru_cache
from typing import Any, Generic, NoReturn, TypeVar, cast, overload

from django.core.exceptions import EmptyResultSet
from django.db import connection, connections, models
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.functional import cached_property  # before Python 3.12, its own has one lock for all instances

from . import sql

T = TypeVar("T")
Build = Callable[..., QuerySet[Any]]
Kind = tuple[Any, int]  # of a slot: its type, and how many values it takes

FIELDS: dict[type, "models.Field[Any, Any]"] = {
    int: models.BigIntegerField(),
    float: models.FloatField(),
    str: models.CharField(),
    date: models.DateField(),
    datetime: models.DateTimeField(),
}
LONGEST_LIST = 32


class Prepared(Generic[T]):
    """The rows of `build(*values, **options)`, read when they are first wanted. Only the SQL is kept, never a row.

    `build` gets a slot in place of each of `values`, which it can only hand to the ORM. It gets `options` as they are,
    and each set of those is built apart. It must depend on nothing else, such as the time, its zone or another query.
    The ORM does as usual if a value fits no slot, such as None or a long list, or if an option is text, a number or a
    date. So a list is prepared, and a search of it is not.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, T]], /, *values: Any, **options: Any) -> None:
        if getattr(build, "__closure__", None):
            raise TypeError("A prepared query takes what it needs as arguments.")
        self._build, self._values, self._options = build, values, options
        self._most: int | None = None

    def queryset(self) -> QuerySet[Any, T]:
        return self._build(*self._values, **self._options)[: self._most]

    def __iter__(self) -> Iterator[T]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> "Prepared[T] | QuerySet[Any, T]": ...
    def __getitem__(self, index: int | slice) -> "T | Prepared[T] | QuerySet[Any, T]":
        if isinstance(index, int):
            return self._rows[index]
        if not isinstance(index, slice):  # a template tries each name as a key first
            raise TypeError("Rows are found by their place.")
        if index.start or self._most is not None:
            return cast("QuerySet[Any, T]", self.queryset()[index])
        head = Prepared(self._build, *self._values, **self._options)
        head._most = index.stop
        return head

    def first(self) -> T | None:
        """In the query's own order."""
        return next(iter(self[:1]), None)

    def exists(self) -> bool:
        return bool(self[:1])

    def count(self) -> int:
        if not (found := self._statement(counts=True)):
            return self.queryset().count()
        statement, values = found
        return sum(count for (count,) in statement.run(values))

    @cached_property
    def _rows(self) -> list[T]:
        if not (found := self._statement(counts=False)):
            return list(self.queryset())
        statement, values = found
        return statement.convert(statement.run(values))

    def _statement(self, *, counts: bool) -> tuple["_Statement", list[Any]] | None:
        lists = [_filling(value) for value in self._values]
        if not all(lists) or any(type(each) in FIELDS for each in self._options.values()):
            return None
        kinds, options = tuple((type(each[0]), len(each)) for each in lists), tuple(self._options.items())
        return _compiled(_Source(self._build), cast(Any, kinds), options, self._most, counts), lists


def _filling(value: Any) -> list[Any]:
    """What goes into a slot, or nothing if none fits. A list is padded, so that few lengths need a statement."""
    items = list(value) if isinstance(value, Collection) and not isinstance(value, str) else [value]
    items = [each.value if isinstance(each, models.Choices) else each for each in items]
    if not 0 < len(items) <= LONGEST_LIST or (kind := type(items[0])) not in FIELDS:
        return []
    if any(type(each) is not kind or (kind is int and abs(each) >= 2**63) for each in items):
        return []
    return items + items[:1] * ((1 << (len(items) - 1).bit_length()) - len(items))


class _Source:
    """A lambda is a new function each time that its line runs, so it is known by its code."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.key = (build.__code__.co_filename, build.__code__) if build.__name__ == "<lambda>" else build

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Source) and self.key == other.key


class _Place(tuple[int, int]):
    """Which slot a parameter comes from, and which of its values it is."""


class _Slot(models.Expression):
    def __init__(self, number: int, kind: Kind) -> None:
        super().__init__(FIELDS[kind[0]])
        self.places = [_Place((number, index)) for index in range(kind[1])]

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return ", ".join(["%s"] * len(self.places)), list(self.places)

    def get_group_by_cols(self) -> list[Any]:
        return []

    def __str__(self) -> NoReturn:
        raise TypeError("A slot has no text. Make the text first, and pass it as a value.")


class _Statement:
    def __init__(self, rows: QuerySet[Any], *, counts: bool) -> None:
        self.rows, self.compiler = rows, rows.query.get_compiler(using="default")
        try:
            self.text, params = self.compiler.as_sql()
        except EmptyResultSet:
            self.text, params = "", ()
        if self.text and counts:
            self.text = f"SELECT COUNT(*) FROM ({self.text}) AS counted"
        if connection.vendor == "postgresql":  # a plan that is kept can use a partial index only for a literal
            self.text = self.text.replace("%%", "%%%%") % tuple(map(_literal, params))
            params = tuple(each for each in params if isinstance(each, _Place))
        self.params = params

    def run(self, values: Sequence[Sequence[Any]]) -> list[sql.Row]:
        params = [_adapted(values[each[0]][each[1]]) if isinstance(each, _Place) else each for each in self.params]
        return sql.select(self.text, params) if self.text else []

    def convert(self, found: list[sql.Row]) -> list[Any]:
        """Has Django make its objects or values. It has no public way to take rows, so its compiler is stood in for."""
        if not found:
            return []
        rows, compiler = self.rows.all(), copy(self.compiler)
        setattr(compiler, "execute_sql", lambda *_, **__: [[row[: compiler.col_count] for row in found]])  # noqa: B010
        setattr(compiler, "get_converters", lambda _: self._converters)  # noqa: B010
        setattr(rows.query, "get_compiler", lambda *_, **__: compiler)  # noqa: B010
        return list(rows)

    @cached_property
    def _converters(self) -> Any:
        return self.compiler.get_converters([column for column, *_ in self.compiler.select[: self.compiler.col_count]])


@lru_cache(maxsize=1024)
def _compiled(source: _Source, kinds: tuple[Kind, ...], options: Any, most: int | None, counts: bool) -> _Statement:
    def statement(zone: str) -> _Statement:
        with timezone.override(zone):
            rows = source.build(*(_Slot(*each) for each in enumerate(kinds)), **dict(options))[:most]
            return _Statement(_to_count(rows) if counts else rows, counts=counts)

    with connection.execute_wrapper(_refuse):
        once, again = statement("UTC"), statement("Asia/Tokyo")
    if (once.text, once.params) != (again.text, again.params):
        raise TypeError("A prepared query takes the time as an argument, and cannot use its zone.")
    return once


def _to_count(rows: QuerySet[Any]) -> QuerySet[Any]:
    """Without the order, columns and joins that cannot change their number."""
    if rows.query.is_sliced:
        return rows
    is_plain = not (rows.query.distinct or rows.query.group_by or rows.query.combinator or rows.query.values_select)
    return rows.order_by().values("pk") if is_plain else rows.order_by()


def _refuse(*details: object) -> NoReturn:
    raise TypeError("A prepared query takes the result of another as an argument.")


def _literal(param: Any) -> str:
    operations: Any = connection.ops
    return "%s" if isinstance(param, _Place) else str(operations.compose_sql("%s", [param])).replace("%", "%%")


def _adapted(value: Any) -> Any:
    return FIELDS[type(value)].get_db_prep_value(value, connections["default"]) if isinstance(value, date) else value
