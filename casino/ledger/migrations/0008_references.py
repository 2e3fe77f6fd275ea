"""Gives accounts and entries their table, hand and tournament, which until now only codes and keys spelled out."""

from django.db import migrations, models

from casino.core.db.frozen.triggers_v1 import Trigger, create, drop

ONLY_LINES = "only a line can change an account"
AFTER_UPDATE = [
    Trigger("ledger_entry", "AFTER UPDATE", {"the ledger is append-only": "TRUE"}),
    Trigger("ledger_account", "AFTER UPDATE", {ONLY_LINES: "pg_trigger_depth() < 2"}, vendor="postgresql"),
    Trigger(
        "ledger_account",
        "AFTER UPDATE",
        {
            ONLY_LINES: """
                (NEW.id, NEW.code, NEW.kind, NEW.player_id, NEW.table_id, NEW.tournament_id, NEW.may_overdraw,
                 NEW.balance) IS NOT
                (OLD.id, OLD.code, OLD.kind, OLD.player_id, OLD.table_id, OLD.tournament_id, OLD.may_overdraw,
                 (SELECT balance FROM ledger_line WHERE account_id = NEW.id ORDER BY id DESC LIMIT 1))"""
        },
        vendor="sqlite",
    ),
]


def fill_in(apps, editor):
    def after_colon(text: str) -> str:
        find = "instr" if editor.connection.vendor == "sqlite" else "strpos"
        return f"substr({text}, {find}({text}, ':') + 1)"

    def number(text: str) -> str:
        """The one after the first colon. SQLite's cast stops at the next by itself."""
        if editor.connection.vendor == "sqlite":
            return f"CAST({after_colon(text)} AS bigint)"
        return f"CAST(split_part({text}, ':', 2) AS bigint)"

    drop(editor.connection, AFTER_UPDATE)
    for statement in [
        f"UPDATE ledger_account SET table_id = {number('code')} WHERE kind IN ('stack', 'rake')",
        f"UPDATE ledger_account SET tournament_id = {number('code')} WHERE kind IN ('prize_pool', 'fees', 'overlay')",
        f"""UPDATE ledger_entry SET table_id = {number("key")}, hand_number = {number(after_colon("key"))}
            WHERE kind = 'hand'""",
        """UPDATE ledger_entry SET (table_id, tournament_id) = (
                SELECT MAX(account.table_id), MAX(account.tournament_id)
                FROM ledger_line line JOIN ledger_account account ON account.id = line.account_id
                WHERE line.entry_key = ledger_entry.key)
            WHERE kind IN ('buy_in', 'top_up', 'cash_out', 'entry', 'rebuy', 'add_on', 'overlay', 'prize', 'refund')""",
    ]:
        editor.execute(statement)
    create(editor.connection, AFTER_UPDATE)


class Migration(migrations.Migration):
    dependencies = [("ledger", "0007_journal_position")]

    operations = [  # SQLite adds a nullable column without rebuilding the table, so the other triggers stay
        migrations.AddField("account", "table_id", models.BigIntegerField(db_index=True, null=True)),
        migrations.AddField("account", "tournament_id", models.BigIntegerField(db_index=True, null=True)),
        migrations.AddField("entry", "table_id", models.BigIntegerField(null=True)),
        migrations.AddField("entry", "hand_number", models.BigIntegerField(null=True)),
        migrations.AddField("entry", "tournament_id", models.BigIntegerField(null=True)),
        migrations.RunPython(fill_in),
    ]
