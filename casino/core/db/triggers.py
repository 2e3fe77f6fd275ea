"""Rules that the database itself holds against any writer.

To make a table append-only, derive its model from `AppendOnly` and end its first migration with `protect`.
SQLite drops a table's triggers when it rebuilds it, so end every migration that alters the table the same way.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.db import migrations, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper


@dataclass(frozen=True)
class Guard:
    """On `event`, runs `step`, then refuses with the first message whose condition holds."""

    table: str
    event: str
    refusals: dict[str, str]
    step: str = ""
    vendor: str = ""  # where only one database needs it

    @property
    def name(self) -> str:
        return f"{self.table}_{self.event.lower().replace(' ', '_')}"


class AppendOnly(models.Model):
    """Its rows can be added, and never changed or removed."""

    class Meta:
        abstract = True


DECLARED: list[Guard] = []  # those that say more than "append-only"

# Each trigger as DROP names it, and the statement that makes it.
SQLITE_TRIGGERS = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' ORDER BY rowid"
POSTGRESQL_TRIGGERS = """
    SELECT quote_ident(tgname) || ' ON ' || tgrelid::regclass, pg_get_triggerdef(oid) FROM pg_trigger
    WHERE NOT tgisinternal AND pg_table_is_visible(tgrelid)"""


def protect(app_label: str, model_name: str) -> migrations.RunPython:
    """The migration operation that gives an `AppendOnly` model its triggers."""

    def guards(registry: Any) -> list[Guard]:
        return _append_only(registry.get_model(app_label, model_name))

    return migrations.RunPython(
        lambda registry, editor: install(editor.connection, guards(registry)),
        lambda registry, editor: remove(editor.connection, guards(registry)),
    )


def install(connection: BaseDatabaseWrapper, guards: Iterable[Guard] | None = None) -> None:
    remove(connection, guards)
    write = _for_sqlite if connection.vendor == "sqlite" else _for_postgresql
    tables = connection.introspection.table_names()
    with connection.cursor() as cursor:
        for guard in _needed(connection, guards):
            if guard.table in tables:  # an early migration runs before later tables exist
                for statement in write(guard):
                    cursor.execute(statement)


def remove(connection: BaseDatabaseWrapper, guards: Iterable[Guard] | None = None) -> None:
    drop = "DROP TRIGGER IF EXISTS {}" if connection.vendor == "sqlite" else "DROP FUNCTION IF EXISTS {} CASCADE"
    with connection.cursor() as cursor:
        for guard in _needed(connection, guards):
            cursor.execute(drop.format(guard.name))


@contextmanager
def lifted(connection: BaseDatabaseWrapper) -> Iterator[None]:
    """For emptying or loading a whole database: lifts every trigger in it, whichever app or version made it."""
    sqlite = connection.vendor == "sqlite"
    with transaction.atomic(connection.alias), connection.cursor() as cursor:
        cursor.execute(SQLITE_TRIGGERS if sqlite else POSTGRESQL_TRIGGERS)
        triggers = cursor.fetchall()
        for name, _ in triggers:
            cursor.execute(f"DROP TRIGGER {name}")
        yield
        for _, definition in triggers:
            cursor.execute(definition)


def missing(connection: BaseDatabaseWrapper) -> list[str]:
    """The names of the triggers that are gone or switched off."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        else:
            cursor.execute("SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A')")
        present = {name for (name,) in cursor.fetchall()}
    return [guard.name for guard in _needed(connection) if guard.name not in present]


def _append_only(model: type[models.Model]) -> list[Guard]:
    table, pk = model._meta.db_table, model._meta.pk.column
    message = f"{table} is append-only"
    return [
        Guard(table, "AFTER UPDATE", {message: "TRUE"}),
        Guard(table, "BEFORE DELETE", {message: "TRUE"}),
        Guard(table, "BEFORE TRUNCATE", {message: "TRUE"}, vendor="postgresql"),
        # INSERT OR REPLACE deletes a row without firing the delete trigger.
        Guard(
            table, "BEFORE INSERT", {message: f"EXISTS (SELECT 1 FROM {table} WHERE {pk} = NEW.{pk})"}, vendor="sqlite"
        ),
    ]


def _needed(connection: BaseDatabaseWrapper, guards: Iterable[Guard] | None = None) -> list[Guard]:
    if guards is None:
        sealed = [model for model in apps.get_models() if issubclass(model, AppendOnly)]
        guards = DECLARED + [guard for model in sealed for guard in _append_only(model)]
    return [guard for guard in guards if guard.vendor in ("", connection.vendor)]


def _for_sqlite(guard: Guard) -> list[str]:
    checks = "".join(f"SELECT RAISE(ABORT, '{message}') WHERE {test};" for message, test in guard.refusals.items())
    return [f"CREATE TRIGGER {guard.name} {guard.event} ON {guard.table} BEGIN {guard.step} {checks} END"]


def _for_postgresql(guard: Guard) -> list[str]:
    checks = "".join(
        f"IF {test} THEN RAISE check_violation USING MESSAGE = '{message}'; END IF;"
        for message, test in guard.refusals.items()
    )
    each = "STATEMENT" if "TRUNCATE" in guard.event else "ROW"
    return [
        f"CREATE FUNCTION {guard.name}() RETURNS trigger LANGUAGE plpgsql AS $$ "
        f"BEGIN {guard.step} {checks} RETURN NULL; END $$",
        f"CREATE TRIGGER {guard.name} {guard.event} ON {guard.table} FOR EACH {each} EXECUTE FUNCTION {guard.name}()",
    ]
