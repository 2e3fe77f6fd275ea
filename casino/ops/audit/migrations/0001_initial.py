"""Takes over two of the floor's tables."""

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("floor", "0002_only_flags")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="AuditRun",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("started_at", models.DateTimeField(null=True)),
                        ("finished_at", models.DateTimeField(null=True)),
                        ("hands", models.BigIntegerField(default=0)),
                        ("entries", models.BigIntegerField(default=0)),
                        ("problems", models.JSONField(default=list)),
                    ],
                ),
                migrations.CreateModel(
                    name="LedgerCheck",
                    fields=[
                        (
                            "id",
                            models.PositiveSmallIntegerField(
                                default=1, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        ("checked_at", models.DateTimeField(null=True)),
                        ("problems", models.JSONField(default=list)),
                        (
                            "checked_number",
                            models.BigIntegerField(default=0, help_text="Every entry up to this one balances."),
                        ),
                    ],
                ),
            ]
        )
    ]
