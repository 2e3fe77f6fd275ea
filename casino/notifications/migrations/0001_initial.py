"""Takes over two tables from the room app."""

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    dependencies = [("room", "0009_rename_moved_tables")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    "Notice",
                    [
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("attempts", models.PositiveSmallIntegerField(default=0, editable=False)),
                        ("next_attempt_at", models.DateTimeField(db_index=True, editable=False, null=True)),
                        ("delivered_at", models.DateTimeField(editable=False, null=True)),
                        ("last_error", models.CharField(blank=True, editable=False, max_length=200)),
                        (
                            "player",
                            models.ForeignKey(
                                settings.AUTH_USER_MODEL, models.CASCADE, related_name="notices", db_index=False
                            ),
                        ),
                        ("key", models.CharField(max_length=120)),
                        ("text", models.TextField()),
                        ("link", models.CharField(blank=True, max_length=200)),
                        ("created_at", models.DateTimeField(default=timezone.now)),
                        ("read_at", models.DateTimeField(null=True)),
                    ],
                    options={
                        "constraints": [models.UniqueConstraint(fields=("player", "key"), name="one_notice_per_key")]
                    },
                ),
                migrations.CreateModel(
                    "Event",
                    [
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("kind", models.CharField(max_length=40)),
                        ("data", models.JSONField(encoder=DjangoJSONEncoder)),
                        ("at", models.DateTimeField(default=timezone.now)),
                    ],
                ),
            ]
        )
    ]
