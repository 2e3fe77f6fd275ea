import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from casino.core.db.frozen.fields_v1 import MoneyField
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


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("ledger", "0004_journal_and_days"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("players", models.PositiveIntegerField()),
                ("chips", models.PositiveBigIntegerField()),
                (
                    "actor",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("number", models.BigIntegerField(primary_key=True, serialize=False)),
                ("kind", models.CharField(choices=ENTRY_KINDS, max_length=20)),
                ("at", models.DateTimeField(db_index=True)),
                ("chips", models.BigIntegerField()),
                ("money", MoneyField()),
                (
                    "tender",
                    models.CharField(
                        blank=True,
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
                ("reference", models.TextField(blank=True)),
                ("reason", models.TextField(blank=True)),
                ("api_key_id", models.BigIntegerField(null=True)),
                ("two_person", models.BooleanField(help_text="Whether the two-person rules were on.")),
                (
                    "approver",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "cashier",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="receipt", to="ledger.entry"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="receipts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "reverses",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reversal",
                        to="cashier.receipt",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CashOut",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("chips", models.PositiveBigIntegerField()),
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
                        help_text="How they would like to be paid.",
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting"),
                            ("paid", "Paid"),
                            ("declined", "Declined"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        db_index=True,
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="cash_outs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "hold",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cashier.receipt"
                    ),
                ),
                (
                    "outcome",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cashier.receipt"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Approval",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=120, unique=True)),
                ("kind", models.CharField(choices=ENTRY_KINDS, max_length=20)),
                ("chips", models.BigIntegerField()),
                ("reason", models.TextField()),
                ("api_key_id", models.BigIntegerField(null=True)),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting"),
                            ("approved", "Approved"),
                            ("declined", "Declined"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        db_index=True,
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("decided_at", models.DateTimeField(null=True)),
                ("answer", models.TextField(blank=True)),
                (
                    "decider",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "requester",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "receipt",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="approval",
                        to="cashier.receipt",
                    ),
                ),
                (
                    "reverses",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cashier.receipt"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Shift",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=120, unique=True)),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open"), ("counting", "Being counted"), ("closed", "Closed")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("opening_float", MoneyField()),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("round", models.PositiveSmallIntegerField(default=1)),
                ("closed_at", models.DateTimeField(null=True)),
                ("expected", MoneyField(null=True)),
                ("counted", MoneyField(null=True)),
                (
                    "two_person",
                    models.BooleanField(default=True, help_text="Whether the two-person rules were on at its close."),
                ),
                (
                    "cashier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="shifts", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="receipt",
            name="shift",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="receipts", to="cashier.shift"
            ),
        ),
        migrations.CreateModel(
            name="Fill",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=120, unique=True)),
                ("amount", MoneyField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "shift",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="fills", to="cashier.shift"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Count",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("round", models.PositiveSmallIntegerField()),
                ("amount", MoneyField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "counter",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "shift",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="counts",
                        to="cashier.shift",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="shift",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "open")), fields=("cashier",), name="one_open_shift"
            ),
        ),
        migrations.AddIndex(
            model_name="receipt",
            index=models.Index(fields=["kind", "number"], name="receipts_by_kind"),
        ),
        migrations.AddConstraint(
            model_name="count",
            constraint=models.UniqueConstraint(fields=("shift", "round", "counter"), name="one_count_a_round"),
        ),
        protect("cashier", "Receipt"),
        protect("cashier", "Fill"),
        protect("cashier", "Count"),
        protect("cashier", "Import"),
    ]
