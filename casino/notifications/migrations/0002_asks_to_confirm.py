from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("notifications", "0001_initial")]

    operations = [
        migrations.AddField("notice", "asks_to_confirm", models.BooleanField(default=False, db_default=False)),
        migrations.RunSQL(
            "UPDATE notifications_notice SET asks_to_confirm = TRUE WHERE key LIKE 'confirm:%'", migrations.RunSQL.noop
        ),
    ]
