import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0005_books"),
    ]

    operations = [
        migrations.CreateModel(
            name="HeldChips",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.CharField(help_text="Of the entry that they are kept for.", max_length=120, unique=True),
                ),
                ("chips", models.PositiveBigIntegerField()),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="held_chips", to="ledger.account"
                    ),
                ),
            ],
        ),
    ]
