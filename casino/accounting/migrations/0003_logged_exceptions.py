"""Renames a model, and leaves its table and triggers as they are."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounting", "0002_exported")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("Void", "accounting_void"),
                migrations.RenameModel("Void", "LoggedException"),
                migrations.AlterField(
                    "LoggedException",
                    "logged",
                    models.OneToOneField(
                        "room.logentry", models.PROTECT, primary_key=True, related_name="exception", serialize=False
                    ),
                ),
            ]
        ),
    ]
