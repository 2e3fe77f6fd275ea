"""A day's totals and balances are also in accounting's subtotals, and its movements move there."""

from django.db import migrations

from casino.core.db.frozen.triggers_v1 import protect, unprotect


class Migration(migrations.Migration):
    dependencies = [("ledger", "0008_references")]

    operations = [
        unprotect("ledger", "DayTotal"),
        migrations.DeleteModel("DayTotal"),
        unprotect("ledger", "ClosedDay"),
        migrations.RemoveField("ClosedDay", "balances"),
        protect("ledger", "ClosedDay"),
        unprotect("ledger", "DayMovement"),
        migrations.AlterModelTable("DayMovement", "accounting_daymovement"),
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("DayMovement")]),
    ]
