from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tables", "0008_earlier_voided_hands")]

    operations = [migrations.AddField("drain", "banner_id", models.BigIntegerField(null=True))]
