from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0012_due_indexes"),
        ("tournaments", "0009_limit_structures"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(fields=["status", "due_at"], name="tournaments_due"),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(fields=["status", "lost_seconds"], name="tournaments_owed_time"),
        ),
    ]
