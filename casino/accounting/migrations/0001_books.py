import django.db.models.deletion
from django.db import migrations, models

from casino.core.db.frozen.fields_v1 import MoneyField
from casino.core.db.frozen.triggers_v1 import protect


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("cashier", "0001_initial"),
        ("ledger", "0005_books"),
        ("room", "0002_settings_log_and_notices"),
    ]

    operations = [
        migrations.CreateModel(
            name="Chart",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("settings", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Seal",
            fields=[
                (
                    "day",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="seal",
                        serialize=False,
                        to="ledger.closedday",
                    ),
                ),
                ("previous", models.CharField(max_length=64)),
                ("hash", models.CharField(max_length=64)),
                ("room_name", models.CharField(max_length=40)),
                ("two_person", models.BooleanField(help_text="Whether the two-person rules were on all day.")),
                ("chart", models.JSONField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Subtotal",
            fields=[
                (
                    "number",
                    models.BigIntegerField(help_text="Of the page's last entry.", primary_key=True, serialize=False),
                ),
                ("earliest", models.DateTimeField(help_text="When the page's oldest entry was posted.")),
                ("first_line", models.BigIntegerField(help_text="The lowest id of the page's lines.")),
                ("last_line", models.BigIntegerField(help_text="The highest id of any line so far.")),
                (
                    "totals",
                    models.JSONField(help_text="Since the books began: account kind, entry kind, debits, credits."),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Taking",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "tender",
                    models.CharField(
                        choices=[
                            ("cash", "Cash"),
                            ("card", "Card"),
                            ("transfer", "Transfer"),
                            ("cheque", "Check"),
                            ("other", "Other"),
                        ],
                        max_length=10,
                    ),
                ),
                ("receipts", models.PositiveIntegerField()),
                ("taken", MoneyField()),
                ("paid", MoneyField()),
                ("over_short", MoneyField()),
                (
                    "day",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.closedday"
                    ),
                ),
                (
                    "shift",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="takings",
                        to="cashier.shift",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Void",
            fields=[
                (
                    "logged",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="void",
                        serialize=False,
                        to="room.logentry",
                    ),
                ),
                (
                    "day",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.closedday"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Earning",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("rake", "rake"), ("fees", "fees"), ("overlay", "overlay")], max_length=20
                    ),
                ),
                (
                    "source",
                    models.BigIntegerField(help_text="The id of the table for rake, and otherwise of the tournament."),
                ),
                ("name", models.CharField(max_length=40)),
                ("game", models.CharField(max_length=20)),
                ("chips", models.BigIntegerField()),
                (
                    "day",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.closedday"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["source", "day"], name="earnings_by_source")],
            },
        ),
        protect("accounting", "Subtotal"),
        protect("accounting", "Seal"),
        protect("accounting", "Earning"),
        protect("accounting", "Taking"),
        protect("accounting", "Void"),
    ]
