from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("clock", "0001_initial"), ("gameplay", "0005_seat_requests")]

    operations = [
        migrations.RunSQL(
            [
                "INSERT INTO clock_heartbeat (process, seen_at) SELECT process, seen_at FROM gameplay_pulse",
                "INSERT INTO clock_downtime (id, ticked_at, lost_seconds, lost_until) "
                "SELECT id, swept_at, lost_seconds, lost_until FROM gameplay_clock",
            ]
        ),
        migrations.DeleteModel("Clock"),
        migrations.DeleteModel("Pulse"),
    ]
