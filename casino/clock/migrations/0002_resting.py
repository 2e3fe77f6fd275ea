from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("clock", "0001_initial"), ("gameplay", "0006_move_the_clock")]

    operations = [
        migrations.AddField(model_name="downtime", name="awake_since", field=models.FloatField(null=True)),
        migrations.RunSQL("UPDATE clock_downtime SET awake_since = ticked_at", migrations.RunSQL.noop),
    ]
