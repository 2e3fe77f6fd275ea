import django.db.models.deletion
import django.db.models.functions.comparison
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cashier", "0008_fill_log_entry"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
                    ("write_off", "Marker written off"),
                    ("credit_limit", "Credit limit"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="receipt",
            name="kind",
            field=models.CharField(
                choices=[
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
                    ("marker", "Drawn on a marker"),
                    ("repayment", "Marker paid with chips"),
                    ("collection", "Marker paid with money"),
                    ("write_off", "Marker written off"),
                    ("set_off", "Set against a marker"),
                    ("settlement", "Settling-up payment"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="CreditLimit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("chips", models.PositiveBigIntegerField()),
                (
                    "player",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.comparison.Coalesce("player", 0), name="one_credit_limit_each"
                    )
                ],
            },
        ),
    ]
