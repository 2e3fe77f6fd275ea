from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounting", "0004_plain_names")]

    operations = [
        migrations.CreateModel(
            "RollupPosition",
            [
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("number", models.BigIntegerField(default=0)),
            ],
        ),
    ]
