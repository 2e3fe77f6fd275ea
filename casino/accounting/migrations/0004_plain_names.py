from django.db import migrations, models

from casino.core.db.frozen.triggers_v1 import protect, unprotect

NAMES = {"Seal": "DayClosing", "Earning": "DayRevenue", "Taking": "TenderTotal"}


class Migration(migrations.Migration):
    dependencies = [("accounting", "0003_logged_exceptions")]

    operations = [
        *(unprotect("accounting", old) for old in NAMES),
        *(migrations.RenameModel(old, new) for old, new in NAMES.items()),
        migrations.RenameModel("Chart", "ChartOfAccounts"),
        migrations.RenameField("DayClosing", "chart", "chart_of_accounts"),
        migrations.AlterField(
            "DayClosing",
            "day",
            models.OneToOneField(
                "ledger.closedday", models.PROTECT, primary_key=True, related_name="closing", serialize=False
            ),
        ),
        migrations.AlterField(
            "TenderTotal",
            "shift",
            models.ForeignKey("cashier.shift", models.PROTECT, null=True, related_name="tender_totals"),
        ),
        *(protect("accounting", new) for new in NAMES.values()),
    ]
