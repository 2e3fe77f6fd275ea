from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("room", "0012_kind"),
    ]

    operations = [
        migrations.AddField(
            model_name="room",
            name="hides_first_steps",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
    ]
