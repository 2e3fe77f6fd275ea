from django.db import migrations, models
from django.utils import timezone


def keep_calendars(apps, schema_editor):
    """A calendar's sequence number was the minute in which it was fetched, and it must never fall."""
    apps.get_model("tournaments", "Tournament").objects.update(revision=int(timezone.now().timestamp() // 60) + 1)
    entries = apps.get_model("tournaments", "TournamentEntry").objects
    entries.filter(status="withdrawn", removed=False, tournament__status="cancelled").update(called_off=True)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0005_plain_names")]

    operations = [
        migrations.AddField("tournament", "edited", models.JSONField(default=list, editable=False)),
        migrations.AddField("tournament", "revision", models.PositiveIntegerField(default=0, editable=False)),
        migrations.AddField("tournamententry", "called_off", models.BooleanField(default=False)),
        migrations.RunPython(keep_calendars, migrations.RunPython.noop),
    ]
