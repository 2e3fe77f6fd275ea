from django.db import migrations, models


def keep_deals_by_chips(apps, schema_editor):
    """Those that are over keep the formula that they were figured by. One on offer is figured and put again."""
    deals = apps.get_model("tournaments", "Deal").objects.filter(method="chips")
    deals.exclude(status="open").update(method="pro_rata")
    apps.get_model("tournaments", "Tournament").objects.filter(pk__in=deals.values("tournament")).update(due_at=0)
    deals.update(shares=[], accepted=[], expires_at=None)


def keep_broken_tables_closing(apps, schema_editor):
    """A tournament's table with nobody at it was being closed when it froze."""
    seated = apps.get_model("tables", "Sitting").objects.filter(ended_at=None).values("table")
    frozen = apps.get_model("tables", "Table").objects.filter(kind="tournament", status="frozen")
    frozen.exclude(pk__in=seated).update(thaws_to="closing")


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0004_thawing_and_time_banks"),
        ("tournaments", "0002_structures"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="called_off",
            field=models.CharField(
                blank=True,
                choices=[("late", "The room could not start it on time."), ("short", "Too few players registered.")],
                editable=False,
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="deal",
            name="method",
            field=models.CharField(
                choices=[
                    ("icm", "By ICM"),
                    ("chips", "By chips"),
                    ("equal", "Equally"),
                    ("pro_rata", "By chips, with no minimum"),
                ],
                max_length=10,
            ),
        ),
        migrations.RunPython(keep_deals_by_chips, migrations.RunPython.noop),
        migrations.RunPython(keep_broken_tables_closing, migrations.RunPython.noop),
    ]
