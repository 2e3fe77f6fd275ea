from django.db import migrations, models


def store_own_changes(apps, schema_editor):
    games = apps.get_model("schedule", "ScheduledGame").objects
    games.filter(status="skipped").update(skipped=True)
    registering = games.filter(tournament__status="registering")
    registering.filter(status="done").update(status="planned", moved=True, due_at=0)  # it became a sit-and-go
    for game in registering.select_related("series", "tournament"):
        own = [name for name, value in game.series.setup.items() if getattr(game.tournament, name) != value]
        game.tournament.edited = sorted(name.removesuffix("_id") for name in own)
        game.tournament.save(update_fields=["edited"])


class Migration(migrations.Migration):
    dependencies = [("schedule", "0003_scheduled_game"), ("tournaments", "0006_revisions")]

    operations = [
        migrations.AddField("scheduledgame", "skipped", models.BooleanField(default=False)),
        migrations.RunPython(store_own_changes, migrations.RunPython.noop),
    ]
