from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("room", "0011_two_person_changes"),
    ]

    operations = [
        migrations.AddField(
            model_name="room",
            name="kind",
            field=models.CharField(
                choices=[("club", "A club"), ("staffed", "A staffed room")],
                db_default="staffed",
                default="staffed",
                max_length=10,
                verbose_name="kind of room",
            ),
        ),
    ]
