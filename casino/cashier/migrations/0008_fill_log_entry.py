"""Ties each new change of a drawer to its entry in the staff log."""

from django.db import migrations, models

from casino.core.db.frozen.triggers_v1 import protect, unprotect


class Migration(migrations.Migration):
    dependencies = [("auditlog", "0002_action_codes"), ("cashier", "0007_moved_remarks")]

    operations = [
        unprotect("cashier", "Fill"),
        migrations.AddField(
            "fill",
            "log_entry",
            models.OneToOneField("auditlog.logentry", models.PROTECT, null=True, related_name="fill"),
        ),
        protect("cashier", "Fill"),
    ]
