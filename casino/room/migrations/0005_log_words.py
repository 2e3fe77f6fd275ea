from django.db import migrations, models
from django.db.models.functions import Cast, Concat, Lower

from casino.core.db.frozen.triggers_v1 import protect


class Migration(migrations.Migration):
    dependencies = [("room", "0004_secret_link")]

    operations = [
        migrations.AddField(
            model_name="logentry",
            name="words",
            field=models.GeneratedField(
                db_persist=True,
                expression=Lower(
                    Concat(
                        "action",
                        models.Value(" "),
                        "why",
                        models.Value(" "),
                        Cast("before", models.TextField()),
                        Cast("after", models.TextField()),
                        output_field=models.TextField(),
                    )
                ),
                output_field=models.TextField(),
            ),
        ),
        protect("room", "LogEntry"),
    ]
