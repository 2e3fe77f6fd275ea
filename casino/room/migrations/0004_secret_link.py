from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("room", "0003_events"),
    ]

    operations = [
        migrations.AddField(
            model_name="notice",
            name="secret_link",
            field=models.CharField(blank=True, db_default="", max_length=200),
        ),
    ]
