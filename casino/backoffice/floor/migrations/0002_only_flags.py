"""Hands the sums of hands over to accounting, and the checks of the books to the audit."""

from typing import Any

from django.db import migrations

TABLES = {
    "Tally": "accounting_dailystats",
    "Attendance": "accounting_attendance",
    "Flow": "accounting_chipflow",
    "Watch": "audit_ledgercheck",
    "AuditRun": "audit_auditrun",
}


def copy_position(apps: Any, editor: Any) -> None:
    for number in apps.get_model("floor", "Watch").objects.values_list("tallied_folio", flat=True):
        apps.get_model("accounting", "RollupPosition").objects.create(number=number)


class Migration(migrations.Migration):
    dependencies = [("floor", "0001_initial"), ("accounting", "0005_rollup_position")]

    operations = [
        migrations.RunPython(copy_position),
        migrations.RemoveField("Watch", "tallied_folio"),
        migrations.RenameField("Watch", "checked_folio", "checked_number"),
        *(migrations.AlterModelTable(model, table) for model, table in TABLES.items()),
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel(model) for model in TABLES]),
    ]
