"""Takes over the ledger's and the floor's tables of sums."""

import django.db.models.deletion
from django.db import migrations, models

from casino.core.db.frozen.triggers_v1 import protect


class Migration(migrations.Migration):
    dependencies = [
        ("accounting", "0005_rollup_position"),
        ("floor", "0002_only_flags"),
        ("ledger", "0009_no_day_sums"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Attendance",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("table_id", models.BigIntegerField()),
                        ("day", models.DateField()),
                        ("player_id", models.BigIntegerField()),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("table_id", "day", "player_id"), name="one_attendance_a_day"
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="ChipFlow",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("giver_id", models.BigIntegerField()),
                        ("taker_id", models.BigIntegerField()),
                        ("day", models.DateField(db_index=True)),
                        ("hands", models.IntegerField()),
                        ("chips", models.FloatField()),
                        ("antes", models.FloatField(help_text="The same chips, counted in each hand's antes.")),
                        ("largest", models.FloatField(help_text="The most antes in one hand.")),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(fields=("giver_id", "taker_id", "day"), name="one_flow_a_day")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="DailyStats",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("table_id", models.BigIntegerField()),
                        ("day", models.DateField(db_index=True)),
                        ("hands", models.BigIntegerField()),
                        ("players", models.IntegerField(db_default=0)),
                        ("antes", models.BigIntegerField()),
                        ("rake", models.BigIntegerField()),
                    ],
                    options={
                        "constraints": [models.UniqueConstraint(fields=("table_id", "day"), name="one_tally_a_day")],
                    },
                ),
                migrations.CreateModel(
                    name="DayMovement",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("entry_kind", models.CharField(max_length=20)),
                        ("amount", models.BigIntegerField()),
                        (
                            "account",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="movements",
                                to="ledger.account",
                            ),
                        ),
                        (
                            "day",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="movements",
                                to="ledger.closedday",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [models.Index(fields=["account", "day"], name="movements_by_account")],
                    },
                ),
            ]
        ),
        protect("accounting", "DayMovement"),
    ]
