"""Takes over two tables from the room app."""

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import migrations, models
from django.db.models.functions import Cast, Concat, Lower
from django.utils import timezone


class Migration(migrations.Migration):
    dependencies = [("room", "0009_rename_moved_tables")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    "Remark",
                    [
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("text", models.TextField(blank=True)),
                        (
                            "about",
                            models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    "LogEntry",
                    [
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("at", models.DateTimeField(db_index=True, default=timezone.now)),
                        (
                            "actor",
                            models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"),
                        ),
                        ("action", models.CharField(max_length=80)),
                        ("target_type", models.CharField(blank=True, max_length=60)),
                        ("target_id", models.CharField(blank=True, max_length=40)),
                        (
                            "player",
                            models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"),
                        ),
                        ("before", models.JSONField(default=dict, encoder=DjangoJSONEncoder)),
                        ("after", models.JSONField(default=dict, encoder=DjangoJSONEncoder)),
                        (
                            "remark",
                            models.ForeignKey(
                                "auditlog.remark", models.PROTECT, null=True, related_name="+", db_index=False
                            ),
                        ),
                        ("two_person", models.BooleanField(help_text="Whether the two-person rules were on.")),
                        (
                            "words",
                            models.GeneratedField(
                                db_persist=True,
                                expression=Lower(
                                    Concat(
                                        "action",
                                        models.Value(" "),
                                        Cast("before", models.TextField()),
                                        Cast("after", models.TextField()),
                                        output_field=models.TextField(),
                                    )
                                ),
                                output_field=models.TextField(),
                            ),
                        ),
                    ],
                    options={"verbose_name_plural": "log entries"},
                ),
            ]
        )
    ]
