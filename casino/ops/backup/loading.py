"""Putting a backup's rows into the empty tables that its migrations made."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain, groupby, islice
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import BooleanField, CharField, DateField, Field, IntegerField, Model, TextField

from casino.core.db import sql, triggers
from casino.core.errors import Refused

from .archive import Batch
from .schema import quote

AT_ONCE = 10  # batches in a statement. PostgreSQL stores one while the next is read, and may fall that far behind
PLAIN = (CharField, TextField, IntegerField, BooleanField)  # JSON gives them back as the database takes them

# Each gives the table, a statement that drops something of its, and the statement that makes that again.
SQLITE_INDEXES = """
    SELECT tbl_name, 'DROP INDEX "' || name || '"', sql FROM sqlite_master
    WHERE type = 'index' AND sql LIKE 'CREATE INDEX %%' ORDER BY rowid"""
POSTGRESQL_INDEXES = """
    SELECT indrelid::regclass::text, 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid)
    FROM pg_index WHERE NOT indisunique ORDER BY indexrelid"""
POSTGRESQL_FOREIGN_KEYS = """
    SELECT conrelid::regclass::text, altering || ' DROP ' || named, altering || ' ADD ' || named || definition
    FROM pg_constraint, concat('ALTER TABLE ', conrelid::regclass) altering,
        concat('CONSTRAINT ', quote_ident(conname), ' ') named, pg_get_constraintdef(oid) definition
    WHERE contype = 'f' ORDER BY oid"""


def load(models: Mapping[str, type[Model]], batches: Iterable[Batch]) -> None:
    """Plain SQL, since saving a model would stamp its dates anew."""
    with in_bulk(models.values()):
        for model in models.values():  # of whatever the migrations put there
            sql.change(f"DELETE FROM {quote(model._meta.db_table)}")
        for (label, names), run in groupby(batches, lambda batch: (batch.model, batch.fields)):
            by_name = {field.attname: field for field in models[label]._meta.local_concrete_fields}
            fields: list[Field[Any, Any]] = [by_name[name] for name in names]
            columns = ", ".join(quote(str(field.column)) for field in fields)
            for first in run:
                rows = chain.from_iterable(_rows(fields, each) for each in chain([first], islice(run, AT_ONCE - 1)))
                sql.load(f"{quote(models[label]._meta.db_table)} ({columns})", rows)
        connection.check_constraints()  # on SQLite. PostgreSQL checks each foreign key as it is made again


@contextmanager
def in_bulk(models: Collection[type[Model]]) -> Iterator[None]:
    """One transaction, without triggers. Plain indexes, and PostgreSQL's foreign keys, are made again at its end.

    That takes one pass over a table, where keeping them up takes a search for each row.
    """
    sqlite, tables = connection.vendor == "sqlite", {model._meta.db_table for model in models}
    with triggers.lifted(connection), connection.cursor() as cursor:
        queries = [SQLITE_INDEXES] if sqlite else [POSTGRESQL_INDEXES, POSTGRESQL_FOREIGN_KEYS]
        lifted = [statements for query in queries for table, *statements in sql.select(query) if table in tables]
        for drop, _ in lifted:
            cursor.execute(drop)
        yield
        for _, make in lifted:
            cursor.execute(make)


def _rows(fields: Sequence[Field[Any, Any]], batch: Batch) -> list[Any]:
    """Changes the batch's own rows to what the database takes."""
    for place, field in enumerate(fields):
        if not isinstance(getattr(field, "target_field", field), PLAIN):
            prepare = _preparing(field)
            try:
                for row in batch.rows:
                    row[place] = prepare(row[place])
            except (ValidationError, ValueError, TypeError, IndexError):
                raise Refused(f"The backup has a bad {batch.model}.{field.name}, so nothing was restored.") from None
    return batch.rows


def _preparing(field: Field[Any, Any]) -> Callable[[Any], Any]:
    database = transaction.get_connection()

    def prepare(value: Any) -> Any:
        return field.get_db_prep_save(field.to_python(value), database)

    return cache(prepare) if isinstance(field, DateField) else prepare  # days and times recur
