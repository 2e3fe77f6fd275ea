from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("settling", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="settlement",
            name="unfinished_from",
            field=models.BigIntegerField(help_text="The id of the first player who has yet to be told.", null=True),
        ),
    ]
