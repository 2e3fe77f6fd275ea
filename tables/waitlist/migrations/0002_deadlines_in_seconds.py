from django.db import migrations, models


def to_seconds(apps, schema_editor):
    for table, column in [("waitlist_place", "held_until")]:
        if schema_editor.connection.vendor == "sqlite":
            schema_editor.execute(f"UPDATE {table} SET {column} = ROUND((julianday({column}) - 2440587.5) * 86400, 3)")
        else:
            schema_editor.execute(f"ALTER TABLE {table} ALTER {column} TYPE float8 USING date_part('epoch', {column})")


class Migration(migrations.Migration):
    dependencies = [("waitlist", "0001_initial")]

    operations = [
        migrations.RunPython(to_seconds),
        migrations.AlterField("place", "held_until", models.FloatField(null=True)),
    ]
