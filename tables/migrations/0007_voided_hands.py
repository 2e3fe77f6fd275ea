"""Adds the table of voided hands."""

from django.db import migrations, models

from casino.core.db.frozen.triggers_v1 import protect


class Migration(migrations.Migration):
    dependencies = [("auditlog", "0002_action_codes"), ("tables", "0006_needs_director")]

    operations = [
        migrations.CreateModel(
            "VoidedHand",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("table", models.ForeignKey("tables.table", models.PROTECT, related_name="voided_hands")),
                ("number", models.PositiveBigIntegerField()),
                ("log_entry", models.OneToOneField("auditlog.logentry", models.PROTECT, related_name="voided_hand")),
            ],
        ),
        protect("tables", "VoidedHand"),
    ]
