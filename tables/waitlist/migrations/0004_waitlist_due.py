from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0014_waitlist_due"),
        ("waitlist", "0003_waitlist_spot"),
    ]

    operations = [
        migrations.RunSQL(
            "UPDATE tables_table SET waitlist_due = true WHERE id IN (SELECT table_id FROM waitlist_waitlistspot)",
            migrations.RunSQL.noop,
        ),
        migrations.AddIndex(
            model_name="waitlistspot",
            index=models.Index(fields=["held_until"], name="holds_by_end"),
        ),
        migrations.AddIndex(
            model_name="waitlistspot",
            index=models.Index(
                condition=models.Q(("seat__isnull", False)), fields=["lost_seconds"], name="holds_owed_time"
            ),
        ),
    ]
