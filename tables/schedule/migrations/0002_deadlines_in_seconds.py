from django.db import migrations, models


def to_seconds(apps, schema_editor):
    for table, column in [("schedule_game", "due_at"), ("schedule_series", "due_at")]:
        if schema_editor.connection.vendor == "sqlite":
            schema_editor.execute(f"UPDATE {table} SET {column} = ROUND((julianday({column}) - 2440587.5) * 86400, 3)")
        else:
            schema_editor.execute(f"ALTER TABLE {table} ALTER {column} TYPE float8 USING date_part('epoch', {column})")


class Migration(migrations.Migration):
    dependencies = [("schedule", "0001_initial")]

    operations = [
        migrations.RunPython(to_seconds),
        migrations.AlterField(
            "game", "due_at", models.FloatField(db_index=True, help_text="When the clock is next needed.", null=True)
        ),
        migrations.AlterField("series", "due_at", models.FloatField(db_index=True, editable=False, null=True)),
    ]
