import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("room", "0005_log_words"),
    ]

    operations = [
        migrations.AlterField(
            model_name="room",
            name="approval_threshold",
            field=models.PositiveIntegerField(
                default=1000,
                help_text="Promoting or adjusting one wallet by more chips than this in 24 hours needs a second person.",
                validators=[django.core.validators.MaxValueValidator(1000000000)],
            ),
        ),
    ]
