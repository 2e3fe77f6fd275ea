"""Creates and drops triggers in migrations. `casino.core.db.triggers` says how to use it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db import migrations
from django.db.backends.base.base import BaseDatabaseWrapper


@dataclass(frozen=True)
class Trigger:
    """On `event`, runs `step`, then refuses with the first message whose condition holds."""

    table: str
    event: str
    refusals: dict[str, str]
    step: str = ""
    vendor: str = ""  # where only one database needs it

    @property
    def name(self) -> str:
        return f"{self.table}_{self.event.lower().replace(' ', '_')}"


class _OnOneModel(migrations.RunPython):
    """For code that follows no relation. RunPython would first build every model again, in case it did."""

    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any) -> None:
        self.code(from_state.apps, schema_editor)


def protect(app_label: str, model_name: str) -> migrations.RunPython:
    """The operation that makes a model's table append-only."""

    def triggers(apps: Any) -> list[Trigger]:
        meta = apps.get_model(app_label, model_name)._meta
        table, pk, message = meta.db_table, meta.pk.column, f"{meta.db_table} is append-only"
        replaces = f"EXISTS (SELECT 1 FROM {table} WHERE {pk} = NEW.{pk})"
        return [
            Trigger(table, "AFTER UPDATE", {message: "TRUE"}),
            Trigger(table, "BEFORE DELETE", {message: "TRUE"}),
            Trigger(table, "BEFORE TRUNCATE", {message: "TRUE"}, vendor="postgresql"),
            # INSERT OR REPLACE deletes a row without firing the delete trigger.
            Trigger(table, "BEFORE INSERT", {message: replaces}, vendor="sqlite"),
        ]

    return _OnOneModel(
        lambda apps, editor: create(editor.connection, triggers(apps)),
        lambda apps, editor: drop(editor.connection, triggers(apps)),
    )


def unprotect(app_label: str, model_name: str) -> migrations.RunPython:
    """The operation that undoes `protect`."""
    forward = protect(app_label, model_name)
    assert forward.reverse_code
    return _OnOneModel(forward.reverse_code, forward.code)


def create(connection: BaseDatabaseWrapper, triggers: Iterable[Trigger]) -> None:
    """Replaces any trigger of the same name."""
    triggers = [each for each in triggers if each.vendor in ("", connection.vendor)]
    drop(connection, triggers)
    write = _for_sqlite if connection.vendor == "sqlite" else _for_postgresql
    with connection.cursor() as cursor:
        for trigger in triggers:
            for statement in write(trigger):
                cursor.execute(statement)


def drop(connection: BaseDatabaseWrapper, triggers: Iterable[Trigger]) -> None:
    statement = "DROP TRIGGER IF EXISTS {}"
    if connection.vendor == "postgresql":
        statement = "DROP FUNCTION IF EXISTS {} CASCADE"
        connection.check_constraints()  # it alters no table that has foreign keys still to check
    with connection.cursor() as cursor:
        for trigger in triggers:
            cursor.execute(statement.format(trigger.name))


def _for_sqlite(trigger: Trigger) -> list[str]:
    checks = "".join(f"SELECT RAISE(ABORT, '{message}') WHERE {test};" for message, test in trigger.refusals.items())
    return [f"CREATE TRIGGER {trigger.name} {trigger.event} ON {trigger.table} BEGIN {trigger.step} {checks} END"]


def _for_postgresql(trigger: Trigger) -> list[str]:
    checks = "".join(
        f"IF {test} THEN RAISE check_violation USING MESSAGE = '{message}'; END IF;"
        for message, test in trigger.refusals.items()
    )
    name, each = trigger.name, "STATEMENT" if "TRUNCATE" in trigger.event else "ROW"
    return [
        f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ "
        f"BEGIN {trigger.step} {checks} RETURN NULL; END $$",
        f"CREATE TRIGGER {name} {trigger.event} ON {trigger.table} FOR EACH {each} EXECUTE FUNCTION {name}()",
    ]
