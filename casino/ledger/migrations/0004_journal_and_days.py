import django.db.models.deletion
from django.db import migrations, models

from casino.core.db.frozen.triggers_v1 import protect

ENTRY_KINDS = [
    ("sale", "Chips bought"),
    ("buy_in", "Buy-in"),
    ("top_up", "Top-up"),
    ("cash_out", "Left the table"),
    ("hand", "Hand"),
    ("redemption", "Chips cashed out"),
    ("hold", "Cash-out requested"),
    ("release", "Cash-out returned"),
    ("promotion", "Promotion"),
    ("adjustment", "Adjustment"),
    ("reversal", "Reversal"),
    ("over_short", "Cash over or short"),
    ("opening", "Opening balance"),
    ("entry", "Tournament entry"),
    ("rebuy", "Rebuy"),
    ("add_on", "Add-on"),
    ("overlay", "Overlay"),
    ("prize", "Prize"),
    ("refund", "Tournament refund"),
]

ACCOUNT_KINDS = [
    ("cage", "Cage"),
    ("wallet", "Wallet"),
    ("stack", "Stack"),
    ("rake", "Rake"),
    ("hold", "Pending cash-outs"),
    ("promotions", "Promotions"),
    ("adjustments", "Adjustments"),
    ("over_short", "Cash over and short"),
    ("opening", "Opening balances"),
    ("prize_pool", "Prize Pool"),
    ("fees", "Fees"),
    ("overlay", "Overlay"),
]


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0003_tournaments"),
    ]

    operations = [
        migrations.CreateModel(
            name="ClosedDay",
            fields=[
                ("date", models.DateField(primary_key=True, serialize=False)),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField()),
                ("time_zone", models.CharField(max_length=64)),
                ("first_number", models.BigIntegerField()),
                ("last_number", models.BigIntegerField()),
                ("balances", models.JSONField(help_text="At the close, by kind of account.")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AlterField(
            model_name="account",
            name="kind",
            field=models.CharField(choices=ACCOUNT_KINDS, max_length=20),
        ),
        migrations.AlterField(
            model_name="entry",
            name="kind",
            field=models.CharField(choices=ENTRY_KINDS, max_length=20),
        ),
        migrations.CreateModel(
            name="DayTotal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("account_kind", models.CharField(choices=ACCOUNT_KINDS, max_length=20)),
                ("entry_kind", models.CharField(choices=ENTRY_KINDS, max_length=20)),
                ("purpose", models.CharField(max_length=20)),
                ("debits", models.BigIntegerField()),
                ("credits", models.BigIntegerField()),
                (
                    "day",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="totals", to="ledger.closedday"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Folio",
            fields=[
                ("number", models.BigIntegerField(primary_key=True, serialize=False)),
                ("day", models.DateField()),
                (
                    "settled_id",
                    models.BigIntegerField(help_text="No entry with an id up to this one comes later in the journal."),
                ),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="folio", to="ledger.entry"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="DayMovement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("entry_kind", models.CharField(choices=ENTRY_KINDS, max_length=20)),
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
                        on_delete=django.db.models.deletion.PROTECT, related_name="movements", to="ledger.closedday"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["account", "day"], name="movements_by_account")],
            },
        ),
        protect("ledger", "Folio"),
        protect("ledger", "ClosedDay"),
        protect("ledger", "DayTotal"),
        protect("ledger", "DayMovement"),
    ]
