import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

from casino.core.db.frozen.fields_v1 import MoneyField


class Migration(migrations.Migration):
    dependencies = [
        ("cashier", "0002_remarks"),
        ("tables", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="approval",
            name="cash",
            field=MoneyField(null=True),
        ),
        migrations.AddField(
            model_name="approval",
            name="corrects_hand",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="approval",
            name="corrects_receipt",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="cashier.receipt",
            ),
        ),
        migrations.AddField(
            model_name="approval",
            name="corrects_table",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="tables.table",
            ),
        ),
        migrations.AddField(
            model_name="approval",
            name="fill",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="approval", to="cashier.fill"
            ),
        ),
        migrations.AddField(
            model_name="approval",
            name="shift",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="approvals", to="cashier.shift"
            ),
        ),
        migrations.RunSQL(  # Django would rebuild the table on SQLite, and so drop its triggers
            "ALTER TABLE cashier_fill ADD COLUMN kind varchar(10) NOT NULL DEFAULT 'fill'",
            state_operations=[
                migrations.AddField(
                    model_name="fill",
                    name="kind",
                    field=models.CharField(
                        choices=[
                            ("fill", "Cash from the safe"),
                            ("return", "Return to the safe"),
                            ("float", "Float correction"),
                        ],
                        db_default="fill",
                        default="fill",
                        max_length=10,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="receipt",
            name="corrects_hand",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="receipt",
            name="corrects_receipt",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="cashier.receipt",
            ),
        ),
        migrations.AddField(
            model_name="receipt",
            name="corrects_table",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="tables.table",
            ),
        ),
        migrations.AlterField(
            model_name="approval",
            name="kind",
            field=models.CharField(
                choices=[
                    ("promotion", "Promotion"),
                    ("adjustment", "Adjustment"),
                    ("reversal", "Reversal"),
                    ("over_short", "Cash over or short"),
                    ("return", "Return to the safe"),
                    ("float", "Float correction"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="approval",
            name="player",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AlterField(
            model_name="cashout",
            name="status",
            field=models.CharField(
                choices=[
                    ("pending", "Waiting"),
                    ("paid", "Paid"),
                    ("reversed", "Payment reversed"),
                    ("declined", "Declined"),
                    ("withdrawn", "Withdrawn"),
                ],
                db_index=True,
                default="pending",
                max_length=10,
            ),
        ),
    ]
