import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="GroupChat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("request", models.UUIDField(unique=True)),
                (
                    "app",
                    models.CharField(
                        choices=[("discord", "Discord"), ("slack", "Slack"), ("telegram", "Telegram")], max_length=10
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=40)),
                ("encrypted_address", models.TextField()),
                ("news", models.JSONField()),
                ("why_off", models.CharField(blank=True, max_length=200)),
                ("paused_until", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("attempts", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("next_attempt_at", models.DateTimeField(db_index=True, editable=False, null=True)),
                ("delivered_at", models.DateTimeField(editable=False, null=True)),
                ("last_error", models.CharField(blank=True, editable=False, max_length=200)),
                ("key", models.CharField(max_length=120)),
                ("text", models.TextField()),
                ("link", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(db_index=True)),
                (
                    "chat",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="posts",
                        to="chat_apps.groupchat",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("chat", "key"), name="one_post_per_key")],
            },
        ),
    ]
