from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tables", "0005_room_time")]

    operations = [
        migrations.RemoveIndex("table", "tables_calling"),
        migrations.RenameField("table", "calls_house", "needs_director"),
        migrations.AddIndex(
            "table", models.Index(fields=["id"], condition=models.Q(needs_director=True), name="tables_calling")
        ),
    ]
