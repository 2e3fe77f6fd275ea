from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0011_limits_and_seasons"),
    ]

    operations = [
        migrations.AddField(
            model_name="table",
            name="look_at",
            field=models.FloatField(editable=False, null=True),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("look_at__isnull", False)), fields=["look_at"], name="tables_to_look_at"
            ),
        ),
        migrations.RunSQL("UPDATE tables_table SET look_at = due_at WHERE due_at IS NOT NULL", migrations.RunSQL.noop),
    ]
