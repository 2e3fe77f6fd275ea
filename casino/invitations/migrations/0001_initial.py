import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("players", "0008_reusable_invitations"),
        ("schedule", "0004_own_changes"),
        ("tournaments", "0006_revisions"),
    ]

    operations = [
        migrations.CreateModel(
            name="Destination",
            fields=[
                (
                    "invitation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="destination",
                        serialize=False,
                        to="players.invitation",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="schedule.scheduledgame",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("game", None), ("tournament__isnull", False)),
                            models.Q(("game__isnull", False), ("tournament", None)),
                            _connector="OR",
                        ),
                        name="one_destination",
                    )
                ],
            },
        ),
    ]
