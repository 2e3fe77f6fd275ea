from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("schedule", "0002_deadlines_in_seconds")]

    operations = [
        migrations.RenameModel("Game", "ScheduledGame"),
        migrations.RenameModel("Reservation", "SeatReservation"),
    ]
