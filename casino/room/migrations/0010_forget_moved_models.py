"""The last step in moving four models to the auditlog and notifications apps."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("accounting", "0007_moved_log"),
        ("cashier", "0007_moved_remarks"),
        ("notifications", "0001_initial"),
        ("room", "0009_rename_moved_tables"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel(name) for name in ("LogEntry", "Remark", "Notice", "Event")]
        )
    ]
