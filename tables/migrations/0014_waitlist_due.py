from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0013_room_for_updates"),
    ]

    operations = [
        migrations.AddField(
            model_name="table",
            name="waitlist_due",
            field=models.BooleanField(editable=False, null=True),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("waitlist_due", True)), fields=["id"], name="tables_with_waitlist_due"
            ),
        ),
    ]
