from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("push", "0002_screen_lapses"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="push",
            index=models.Index(
                condition=models.Q(("next_attempt_at__isnull", False)), fields=["expires_at"], name="unsent_pushes"
            ),
        ),
    ]
