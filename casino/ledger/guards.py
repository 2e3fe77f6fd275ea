"""Triggers that hold the ledger's rules against any writer. The schema adds no overdraft and one entry a key.

SQLite drops a table's triggers when it rebuilds it, so a migration that alters a ledger table
must call `remove` before and `install` after.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db.backends.base.base import BaseDatabaseWrapper


class Guard(NamedTuple):
    """On `event`, runs `step`, then refuses with the first message whose condition holds."""

    table: str
    event: str
    refusals: dict[str, str]
    step: str = ""
    vendor: str = ""  # where only one database needs it

    @property
    def name(self) -> str:
        return f"{self.table}_{self.event.lower().replace(' ', '_')}"


APPEND_ONLY = "the ledger is append-only"
ONLY_LINES = "only a line can change an account"
TABLES = ("ledger_account", "ledger_entry", "ledger_line")

GUARDS = [
    Guard("ledger_account", "AFTER INSERT", {"an account opens empty": "NEW.balance <> 0"}),
    Guard(
        "ledger_line",
        "AFTER INSERT",
        step="UPDATE ledger_account SET balance = balance + NEW.amount WHERE id = NEW.account_id;",
        refusals={
            "a posted entry takes no more lines": "EXISTS (SELECT 1 FROM ledger_entry WHERE key = NEW.entry_key)",
            "a line must carry its running balance": """
                NEW.balance <> (SELECT balance FROM ledger_account WHERE id = NEW.account_id)""",
        },
    ),
    Guard(
        "ledger_entry",
        "AFTER INSERT",
        {"an entry must balance": "(SELECT COALESCE(SUM(amount), 1) FROM ledger_line WHERE entry_key = NEW.key) <> 0"},
    ),
    Guard("ledger_entry", "AFTER UPDATE", {APPEND_ONLY: "TRUE"}),
    Guard("ledger_line", "AFTER UPDATE", {APPEND_ONLY: "TRUE"}),
    *(Guard(table, "BEFORE DELETE", {APPEND_ONLY: "TRUE"}) for table in TABLES),
    *(Guard(table, "BEFORE TRUNCATE", {APPEND_ONLY: "TRUE"}, vendor="postgresql") for table in TABLES),
    Guard("ledger_account", "AFTER UPDATE", {ONLY_LINES: "pg_trigger_depth() < 2"}, vendor="postgresql"),
    Guard(
        "ledger_account",
        "AFTER UPDATE",
        {
            ONLY_LINES: """
                (NEW.id, NEW.code, NEW.kind, NEW.player_id, NEW.may_overdraw, NEW.balance) IS NOT
                (OLD.id, OLD.code, OLD.kind, OLD.player_id, OLD.may_overdraw,
                 (SELECT balance FROM ledger_line WHERE account_id = NEW.id ORDER BY id DESC LIMIT 1))"""
        },
        vendor="sqlite",
    ),
    # INSERT OR REPLACE deletes a row without firing the delete trigger.
    *(
        Guard(table, "BEFORE INSERT", {message: f"EXISTS (SELECT 1 FROM {table} WHERE {same})"}, vendor="sqlite")
        for table, same, message in [
            ("ledger_account", "id = NEW.id OR code = NEW.code", "one account a code"),
            ("ledger_entry", "id = NEW.id OR key = NEW.key", "one effect per key"),
            ("ledger_line", "id = NEW.id", APPEND_ONLY),
        ]
    ),
]


def install(connection: BaseDatabaseWrapper) -> None:
    remove(connection)
    write = _for_sqlite if connection.vendor == "sqlite" else _for_postgresql
    with connection.cursor() as cursor:
        for guard in _guards(connection):
            for statement in write(guard):
                cursor.execute(statement)


def remove(connection: BaseDatabaseWrapper) -> None:
    drop = "DROP TRIGGER IF EXISTS {}" if connection.vendor == "sqlite" else "DROP FUNCTION IF EXISTS {} CASCADE"
    with connection.cursor() as cursor:
        for guard in _guards(connection):
            cursor.execute(drop.format(guard.name))


@contextmanager
def lifted(connection: BaseDatabaseWrapper) -> Iterator[None]:
    """For emptying or loading a whole database."""
    remove(connection)
    try:
        yield
    finally:
        install(connection)


def missing(connection: BaseDatabaseWrapper) -> list[str]:
    """The names of the triggers that are gone or switched off."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        else:
            cursor.execute("SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A')")
        present = {name for (name,) in cursor.fetchall()}
    return [guard.name for guard in _guards(connection) if guard.name not in present]


def _guards(connection: BaseDatabaseWrapper) -> list[Guard]:
    return [guard for guard in GUARDS if guard.vendor in ("", connection.vendor)]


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
