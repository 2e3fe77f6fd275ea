import django.db.models.deletion
from django.db import migrations, models


def move_uses_to_players(apps, schema_editor):
    used = apps.get_model("players", "Invitation").objects.exclude(used_by=None)
    for invitation_id, player_id in used.values_list("pk", "used_by"):
        apps.get_model("players", "Player").objects.filter(pk=player_id).update(invitation=invitation_id)
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending


class Migration(migrations.Migration):
    dependencies = [("players", "0007_excluded_details"), ("room", "0007_remarks")]

    operations = [
        migrations.AddField("invitation", "max_uses", models.PositiveIntegerField(default=1, null=True)),
        migrations.AddField("invitation", "needs_approval", models.BooleanField(default=False)),
        migrations.AlterField("invitation", "expires_at", models.DateTimeField(null=True)),
        migrations.AddField(
            "player",
            "invitation",
            models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="players",
                to="players.invitation",
            ),
        ),
        migrations.RunPython(move_uses_to_players),
        migrations.RemoveField("invitation", "used_by"),
    ]
