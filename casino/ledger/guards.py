"""Triggers that hold the ledger's rules against any writer. The schema adds no overdraft and one entry a key.

SQLite drops a table's triggers when it rebuilds it, so a migration that alters a ledger table
must call `remove` before and `install` after.
"""

from casino.core.db.triggers import DECLARED, Guard, install, lifted, missing, remove

__all__ = ["install", "lifted", "missing", "remove"]  # they cover every guarded table in the room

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
DECLARED.extend(GUARDS)
