from django.db import migrations, models

from casino.core.db.frozen.triggers_v1 import protect, unprotect


class Migration(migrations.Migration):
    dependencies = [("accounting", "0007_moved_log")]

    operations = [
        unprotect("accounting", "DayRevenue"),
        migrations.AddField(
            "dayrevenue",
            "stakes",
            models.CharField(db_default="", help_text="In words. Empty in days closed by 0.1.0.", max_length=100),
        ),
        protect("accounting", "DayRevenue"),
    ]
