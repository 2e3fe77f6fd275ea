"""The staff log has moved to the auditlog app."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounting", "0006_rollup"), ("auditlog", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    "loggedexception",
                    "logged",
                    models.OneToOneField(
                        "auditlog.logentry", models.PROTECT, primary_key=True, related_name="exception", serialize=False
                    ),
                )
            ]
        )
    ]
