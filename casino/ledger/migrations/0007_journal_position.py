from django.db import migrations, models

from casino.core.db.frozen.triggers_v1 import protect, unprotect


class Migration(migrations.Migration):
    dependencies = [("ledger", "0006_held_chips")]

    operations = [
        unprotect("ledger", "Folio"),
        migrations.RenameModel("Folio", "JournalPosition"),
        migrations.AlterField(
            "JournalPosition", "entry", models.OneToOneField("ledger.entry", models.PROTECT, related_name="position")
        ),
        protect("ledger", "JournalPosition"),
    ]
