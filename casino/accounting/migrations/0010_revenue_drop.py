from django.db import migrations, models

from casino.core.db.frozen.triggers_v1 import protect, unprotect


class Migration(migrations.Migration):
    dependencies = [("accounting", "0009_cash_by_day")]

    operations = [
        unprotect("accounting", "DayRevenue"),
        migrations.AddField(
            "dayrevenue",
            "drop",
            models.BigIntegerField(db_default=0, default=0, help_text="How many of the chips were a drop."),
        ),
        protect("accounting", "DayRevenue"),
    ]
