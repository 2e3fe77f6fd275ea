"""Stores the history of the two-person setting, which only the staff log had."""

from django.db import migrations, models
from django.utils import timezone

from casino.core.db.frozen.triggers_v1 import protect


def copy_from_log(apps, editor):
    changes, log = apps.get_model("room", "TwoPersonChange").objects, apps.get_model("auditlog", "LogEntry").objects
    for entry in log.filter(action="room.settings_changed", before__has_key="two_person").order_by("pk"):
        changes.create(at=entry.at, enabled=not entry.before["two_person"])


class Migration(migrations.Migration):
    dependencies = [("auditlog", "0002_action_codes"), ("room", "0010_forget_moved_models")]

    operations = [
        migrations.CreateModel(
            "TwoPersonChange",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=timezone.now)),
                ("enabled", models.BooleanField()),
            ],
        ),
        protect("room", "TwoPersonChange"),
        migrations.RunPython(copy_from_log, migrations.RunPython.noop),
    ]
