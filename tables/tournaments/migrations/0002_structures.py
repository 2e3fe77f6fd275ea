from django.db import migrations

# For a starting stack of 5,000. The minimum bet is two antes.
ANTES = [25, 50, 75, 100, 150, 200, 300, 400, 600, 800, 1200, 1600, 2400, 3200, 5000, 7000]
ANTES += [10_000, 15_000, 20_000, 30_000, 40_000, 60_000, 80_000, 120_000, 160_000, 240_000, 320_000, 500_000]

# Minutes a level, and the levels between five-minute breaks: about an hour.
PACES = {"Slow": (12, 5), "Regular": (6, 9), "Turbo": (3, 18)}


def ship(apps, schema_editor):
    structures = apps.get_model("tournaments", "Structure").objects.using(schema_editor.connection.alias)
    for name, (minutes, between_breaks) in PACES.items():
        rows = [
            [ante, 2 * ante, 60 * minutes, 0 if number % between_breaks else 300]
            for number, ante in enumerate(ANTES, 1)
        ]
        structures.get_or_create(name=name, defaults={"rows": rows})


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0001_initial")]

    operations = [migrations.RunPython(ship, migrations.RunPython.noop)]
