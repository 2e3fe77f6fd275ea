from django.db import migrations, models

from casino.core.db.frozen.triggers_v1 import protect, unprotect


class Migration(migrations.Migration):
    dependencies = [("accounting", "0010_revenue_drop")]

    operations = [
        unprotect("accounting", "DayRevenue"),
        migrations.RemoveField("dayrevenue", "stakes"),
        migrations.AddField(
            "dayrevenue",
            "played_for",
            models.JSONField(default=dict, help_text="The fields of a PlayedFor. Empty in days closed by 0.1.0."),
        ),
        protect("accounting", "DayRevenue"),
    ]
