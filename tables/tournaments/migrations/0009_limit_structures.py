from django.db import migrations

# For a starting stack of 5,000. The ante is a fifth of the small bet, and the big bet twice it.
SMALL_BETS = [50, 100, 150, 200, 300, 400, 600, 800, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 10_000]
SMALL_BETS += [15_000, 20_000, 30_000, 40_000, 60_000, 80_000, 120_000, 160_000, 240_000, 320_000, 500_000, 800_000]

# Minutes a level, and the levels between five-minute breaks: about an hour.
PACES = {"Limit Slow": (12, 5), "Limit Regular": (6, 9), "Limit Turbo": (3, 18)}


def ship(apps, schema_editor):
    structures = apps.get_model("tournaments", "Structure").objects.using(schema_editor.connection.alias)
    for name, (minutes, between_breaks) in PACES.items():
        rows = [
            [small // 5, small, 60 * minutes, 0 if number % between_breaks else 300, 2 * small]
            for number, small in enumerate(SMALL_BETS, 1)
        ]
        structures.get_or_create(name=name, defaults={"rows": rows})


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0008_limits_and_seasons")]

    operations = [migrations.RunPython(ship, migrations.RunPython.noop)]
