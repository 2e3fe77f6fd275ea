from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0003_pausing_and_draining"),
    ]

    operations = [
        migrations.AddField(
            model_name="sitting",
            name="time_bank",
            field=models.FloatField(help_text="Seconds left. A full bank if empty.", null=True),
        ),
        migrations.AddField(
            model_name="sitting",
            name="timeouts",
            field=models.PositiveSmallIntegerField(db_default=0, default=0, help_text="In a row."),
        ),
        migrations.AddField(
            model_name="table",
            name="thaws_to",
            field=models.CharField(
                choices=[("open", "Open"), ("closing", "Closing"), ("closed", "Closed"), ("frozen", "Frozen")],
                default="open",
                editable=False,
                max_length=10,
            ),
        ),
    ]
