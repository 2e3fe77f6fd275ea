from django.db import migrations, models


def to_seconds(apps, schema_editor):
    run = schema_editor.execute
    if schema_editor.connection.vendor == "sqlite":
        run("UPDATE waitlist_place SET held_until = ROUND((julianday(held_until) - 2440587.5) * 86400, 3)")
    else:
        run("ALTER TABLE waitlist_place ALTER held_until TYPE float8 USING date_part('epoch', held_until)")


class Migration(migrations.Migration):
    dependencies = [("waitlist", "0001_initial")]

    operations = [
        migrations.RunPython(to_seconds),
        migrations.AlterField("place", "held_until", models.FloatField(null=True)),
    ]
