"""Stores the voided hands that only the staff log had."""

from django.db import migrations


def copy_from_log(apps, editor):
    hands, log = apps.get_model("tables", "VoidedHand").objects, apps.get_model("auditlog", "LogEntry").objects
    for entry in log.filter(action="table.hand_voided").order_by("pk"):
        hands.create(table_id=int(entry.target_id), number=entry.before["hand"], log_entry=entry)


class Migration(migrations.Migration):
    dependencies = [("auditlog", "0002_action_codes"), ("tables", "0007_voided_hands")]

    operations = [
        migrations.RunPython(copy_from_log, migrations.RunPython.noop),
    ]
