"""The triggers that hold the ledger's rules against any writer. The schema adds no overdraft and one entry a key."""

from django.db import migrations

from casino.core.db.frozen.triggers_v1 import Trigger, create, drop

APPEND_ONLY = "the ledger is append-only"
ONLY_LINES = "only a line can change an account"
TABLES = ("ledger_account", "ledger_entry", "ledger_line")

TRIGGERS = [
    Trigger("ledger_account", "AFTER INSERT", {"an account opens empty": "NEW.balance <> 0"}),
    Trigger(
        "ledger_line",
        "AFTER INSERT",
        step="UPDATE ledger_account SET balance = balance + NEW.amount WHERE id = NEW.account_id;",
        refusals={
            "a posted entry takes no more lines": "EXISTS (SELECT 1 FROM ledger_entry WHERE key = NEW.entry_key)",
            "a line must carry its running balance": """
                NEW.balance <> (SELECT balance FROM ledger_account WHERE id = NEW.account_id)""",
        },
    ),
    Trigger(
        "ledger_entry",
        "AFTER INSERT",
        {"an entry must balance": "(SELECT COALESCE(SUM(amount), 1) FROM ledger_line WHERE entry_key = NEW.key) <> 0"},
    ),
    Trigger("ledger_entry", "AFTER UPDATE", {APPEND_ONLY: "TRUE"}),
    Trigger("ledger_line", "AFTER UPDATE", {APPEND_ONLY: "TRUE"}),
    *(Trigger(table, "BEFORE DELETE", {APPEND_ONLY: "TRUE"}) for table in TABLES),
    *(Trigger(table, "BEFORE TRUNCATE", {APPEND_ONLY: "TRUE"}, vendor="postgresql") for table in TABLES),
    Trigger("ledger_account", "AFTER UPDATE", {ONLY_LINES: "pg_trigger_depth() < 2"}, vendor="postgresql"),
    Trigger(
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
        Trigger(table, "BEFORE INSERT", {message: f"EXISTS (SELECT 1 FROM {table} WHERE {same})"}, vendor="sqlite")
        for table, same, message in [
            ("ledger_account", "id = NEW.id OR code = NEW.code", "one account a code"),
            ("ledger_entry", "id = NEW.id OR key = NEW.key", "one effect per key"),
            ("ledger_line", "id = NEW.id", APPEND_ONLY),
        ]
    ),
]


class Migration(migrations.Migration):
    dependencies = [("ledger", "0001_initial")]

    operations = [
        migrations.RunPython(
            lambda apps, editor: create(editor.connection, TRIGGERS),
            lambda apps, editor: drop(editor.connection, TRIGGERS),
        )
    ]
