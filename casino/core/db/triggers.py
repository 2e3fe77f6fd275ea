"""Triggers, with which the database holds its rules against any writer. Only migrations create them.

To make a table append-only, derive its model from `AppendOnly`, list it in `casino.ops.audit.triggers`,
and end its first migration with `protect`.

Triggers are named after their table, and SQLite drops them when it rebuilds the table. So a migration that
renames, moves or alters such a table, or changes its rows, takes them off first and puts them back last:

    from casino.core.db.frozen.triggers_v1 import protect, unprotect

    operations = [
        unprotect("cashier", "OldName"),
        migrations.RenameModel("OldName", "NewName"),
        protect("cashier", "NewName"),
    ]

`unprotect` also goes before `DeleteModel`. tests/test_migrations.py checks the result.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

# Each trigger as DROP names it, and the statement that makes it.
SQLITE_TRIGGERS = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' ORDER BY rowid"
POSTGRESQL_TRIGGERS = """
    SELECT quote_ident(tgname) || ' ON ' || tgrelid::regclass, pg_get_triggerdef(oid) FROM pg_trigger
    WHERE NOT tgisinternal AND pg_table_is_visible(tgrelid)"""


class AppendOnly(models.Model):
    """Its rows can be added, and never changed or removed."""

    class Meta:
        abstract = True


@contextmanager
def lifted(connection: BaseDatabaseWrapper) -> Iterator[None]:
    """Drops every trigger and then puts it back, for emptying or loading a whole database of any version."""
    sqlite = connection.vendor == "sqlite"
    with transaction.atomic(connection.alias), connection.cursor() as cursor:
        cursor.execute(SQLITE_TRIGGERS if sqlite else POSTGRESQL_TRIGGERS)
        triggers = cursor.fetchall()
        for name, _ in triggers:
            cursor.execute(f"DROP TRIGGER {name}")
        yield
        for _, definition in triggers:
            cursor.execute(definition)


def active(connection: BaseDatabaseWrapper) -> set[str]:
    """The names of the triggers that exist and are switched on."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        else:
            cursor.execute("SELECT tgname FROM pg_trigger WHERE NOT tgisinternal AND tgenabled IN ('O', 'A')")
        return {name for (name,) in cursor.fetchall()}
