import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cashier", "0004_holds"),
        ("players", "0007_excluded_details"),
    ]

    operations = [
        migrations.CreateModel(
            name="ImportedPlayer",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("username", models.CharField(max_length=32)),
                (
                    "person",
                    models.CharField(
                        blank=True, help_text="Of the email address and the name together.", max_length=32
                    ),
                ),
            ],
        ),
    ]
