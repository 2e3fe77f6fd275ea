from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0009_drain_banner"),
    ]

    operations = [
        migrations.AddField(
            model_name="sitting",
            name="agreed",
            field=models.JSONField(
                help_text="The terms that they played on, if the table's have changed since.", null=True
            ),
        ),
    ]
