from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0004_room_time")]

    operations = [
        migrations.RenameModel("Entry", "TournamentEntry"),
        migrations.RenameModel("Deal", "Chop"),
        migrations.AlterField(
            "chop", "tournament", models.ForeignKey("tournaments.tournament", models.PROTECT, related_name="chops")
        ),
        migrations.RenameField("tournament", "fault", "stop_reason"),
    ]
