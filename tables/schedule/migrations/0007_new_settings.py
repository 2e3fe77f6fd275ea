from django.db import migrations

TABLE = {"limit": "no_limit", "big_bet": 0, "drops": [], "drop_before_draw": 0, "private": False}
TOURNAMENT = {"limit": "no_limit", "bounty": 0, "private": False}


def fill_in(apps, schema_editor):
    """A series has a value for every setting of its tables or tournaments."""
    for series in apps.get_model("schedule", "Series").objects.using(schema_editor.connection.alias):
        series.setup = (TABLE if series.kind == "cash" else TOURNAMENT) | series.setup
        series.save(update_fields=["setup"])


class Migration(migrations.Migration):
    dependencies = [("schedule", "0006_limits_and_seasons")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
