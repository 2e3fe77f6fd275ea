from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("waitlist", "0002_deadlines_in_seconds")]

    operations = [
        migrations.RenameModel("Place", "WaitlistSpot"),
        migrations.AlterField(
            "waitlistspot",
            "table",
            models.ForeignKey("tables.table", models.PROTECT, related_name="waitlist_spots", db_index=False),
        ),
        migrations.AlterField(
            "waitlistspot",
            "player",
            models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="waitlist_spots"),
        ),
    ]
