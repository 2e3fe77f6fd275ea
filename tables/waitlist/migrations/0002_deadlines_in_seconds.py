from django.db import migrations, models


def to_seconds(apps, schema_editor):
    run = schema_editor.execute
    if schema_editor.connection.vendor == "sqlite":
        run("UPDATE waitlist_place SET held_until = ROUND((julianday(held_until) - 2440587.5) * 86400, 3)")
        run("CREATE TEMP TABLE last_place AS SELECT name, seq FROM sqlite_sequence WHERE name = 'waitlist_place'")
    else:
        run("ALTER TABLE waitlist_place ALTER held_until TYPE float8 USING date_part('epoch', held_until)")


def resume_ids(apps, schema_editor):
    """SQLite's rebuilt table would reuse deleted rows' ids, which live on in the keys of notices."""
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute("DELETE FROM sqlite_sequence WHERE name = 'waitlist_place'")
        schema_editor.execute("INSERT INTO sqlite_sequence SELECT name, seq FROM last_place")
        schema_editor.execute("DROP TABLE last_place")


class Migration(migrations.Migration):
    dependencies = [("waitlist", "0001_initial")]

    operations = [
        migrations.RunPython(to_seconds),
        migrations.AlterField("place", "held_until", models.FloatField(null=True)),
        migrations.RunPython(resume_ids),
    ]
