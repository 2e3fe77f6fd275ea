"""Remarks have moved to the auditlog app."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("auditlog", "0001_initial"), ("cashier", "0006_earlier_imports")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    "receipt",
                    name,
                    models.ForeignKey("auditlog.remark", models.PROTECT, null=True, related_name="+", db_index=False),
                )
                for name in ("reference_remark", "reason_remark")
            ]
        )
    ]
