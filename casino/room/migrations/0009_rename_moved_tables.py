"""The first step in moving four models to the auditlog and notifications apps."""

from django.db import migrations

from casino.core.db.frozen.triggers_v1 import unprotect


class Migration(migrations.Migration):
    dependencies = [("room", "0008_no_stored_links")]

    operations = [
        unprotect("room", "LogEntry"),  # until auditlog's second migration
        migrations.AlterModelTable("LogEntry", "auditlog_logentry"),
        migrations.AlterModelTable("Remark", "auditlog_remark"),
        migrations.AlterModelTable("Notice", "notifications_notice"),
        migrations.AlterModelTable("Event", "notifications_event"),
    ]
