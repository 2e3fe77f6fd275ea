from django.db import migrations, models

GAMES = [("california", "California High/Low Split"), ("declare", "High/Low with Declare")]


def read_games(apps, editor):
    hands = apps.get_model("gameplay", "PlayedHand").objects
    hands.filter(record__startswith='variant = "N5DHLD"').update(game="declare")
    if editor.connection.vendor == "postgresql":  # it alters no table that has foreign keys still to check
        editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("gameplay", "0006_move_the_clock")]

    operations = [
        migrations.RenameModel("Part", "HandPlayer"),
        migrations.AddField(
            "playedhand",
            "game",
            models.CharField(choices=GAMES, default="california", max_length=20),
            preserve_default=False,
        ),
        migrations.RunPython(read_games, migrations.RunPython.noop),
    ]
