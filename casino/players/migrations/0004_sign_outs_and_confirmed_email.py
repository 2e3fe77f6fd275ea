from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0003_roles_status_and_limits"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="email_confirmed",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="player",
            name="sign_outs",
            field=models.PositiveIntegerField(db_default=0, default=0, editable=False),
        ),
    ]
