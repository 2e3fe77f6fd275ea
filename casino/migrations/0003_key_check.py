from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("casino", "0002_erase_clear_copies")]

    operations = [
        migrations.CreateModel(
            name="KeyCheck",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.TextField()),
            ],
        ),
    ]
