"""Moves receipts' typed text out of their append-only rows, and marks the mentions in what 0.1.0 stored."""

import re

import django.db.models.deletion
from django.db import migrations, models

BATCH = 1000
MENTION = re.compile(r"\[#[0-9]{1,15}\]")
REFUSE = "SELECT RAISE(ABORT, 'cashier_receipt is append-only')"
LIFT = {
    "postgresql": ["ALTER TABLE cashier_receipt DISABLE TRIGGER USER"],
    "sqlite": ["DROP TRIGGER IF EXISTS cashier_receipt_after_update"],
}
PROTECT = {  # an old SQLite rebuilds a table to drop a column, and so drops every trigger
    "postgresql": ["ALTER TABLE cashier_receipt ENABLE TRIGGER USER"],
    "sqlite": [
        f"CREATE TRIGGER cashier_receipt_after_update AFTER UPDATE ON cashier_receipt BEGIN {REFUSE}; END",
        "CREATE TRIGGER IF NOT EXISTS cashier_receipt_before_delete BEFORE DELETE ON cashier_receipt "
        f"BEGIN {REFUSE}; END",
        "CREATE TRIGGER IF NOT EXISTS cashier_receipt_before_insert BEFORE INSERT ON cashier_receipt "
        f"BEGIN {REFUSE} WHERE EXISTS (SELECT 1 FROM cashier_receipt WHERE number = NEW.number); END",
    ],
}


def run(statements: dict[str, list[str]]) -> migrations.RunPython:
    def operation(apps, editor):
        for statement in statements[editor.connection.vendor]:
            editor.execute(statement)

    return migrations.RunPython(operation)


def marked(text: str) -> str:
    return MENTION.sub("\ufdd0\\g<0>", text)


def move_text(apps, editor):
    receipts, Remark = apps.get_model("cashier", "Receipt").objects, apps.get_model("room", "Remark")
    for field in ("reference", "reason"):
        waiting = receipts.exclude(**{field: ""}).order_by("pk").values_list("pk", "player", field)
        last = 0
        while rows := list(waiting.filter(pk__gt=last)[:BATCH]):
            remarks = Remark.objects.bulk_create(Remark(about_id=player, text=marked(text)) for _, player, text in rows)
            links = [(remark.pk, row[0]) for remark, row in zip(remarks, rows, strict=True)]
            with editor.connection.cursor() as cursor:
                cursor.executemany(f"UPDATE cashier_receipt SET {field}_remark_id = %s WHERE number = %s", links)
            last = rows[-1][0]


def mark_mentions(apps, editor):
    approvals = apps.get_model("cashier", "Approval").objects
    for pk, reason, answer in list(approvals.values_list("pk", "reason", "answer")):
        approvals.filter(pk=pk).update(reason=marked(reason), answer=marked(answer))


def check_keys(apps, editor):
    """PostgreSQL alters no table that has foreign keys still to check."""
    if editor.connection.vendor == "postgresql":
        editor.connection.check_constraints()


def remark() -> "models.ForeignKey[models.Model | None]":
    return models.ForeignKey(
        db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="room.remark"
    )


class Migration(migrations.Migration):
    dependencies = [("cashier", "0001_initial"), ("room", "0007_remarks")]

    operations = [
        migrations.AddField(model_name="receipt", name="reference_remark", field=remark()),
        migrations.AddField(model_name="receipt", name="reason_remark", field=remark()),
        run(LIFT),
        migrations.RunPython(move_text),
        migrations.RunPython(mark_mentions),
        migrations.RunPython(check_keys),
        migrations.RemoveField(model_name="receipt", name="reference"),
        migrations.RemoveField(model_name="receipt", name="reason"),
        run(PROTECT),
    ]
