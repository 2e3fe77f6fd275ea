"""The cash report counted a shift whole on the day that it closed. This adds up each closed day's receipts anew."""

from collections import Counter, defaultdict
from typing import Any

from django.db import migrations, models

from casino.core.db.frozen.fields_v1 import MoneyField
from casino.core.db.frozen.triggers_v1 import protect, unprotect

LINES = [
    ("shift", "Shift"),
    ("open_shifts", "In open shifts"),
    ("reversals", "Reversals for closed shifts"),
    ("no_shift", "Outside a shift"),
]
FIGURES = ("receipts", "taken", "paid", "taken_reversed", "paid_reversed", "over_short", "earlier")


def add_up(apps, schema_editor):
    database = schema_editor.connection.alias
    TenderTotal = apps.get_model("accounting", "TenderTotal")
    totals = TenderTotal.objects.using(database)
    closed_on = dict(totals.exclude(shift=None).values_list("shift", "day"))
    days = apps.get_model("ledger", "ClosedDay").objects.using(database)
    last = days.aggregate(number=models.Max("last_number", default=0))["number"]
    receipts = apps.get_model("cashier", "Receipt").objects.using(database).filter(entry__position__number__lte=last)
    of_money = receipts.filter(~models.Q(tender="") | models.Q(kind="over_short"))
    sums: dict[Any, Counter[str]] = defaultdict(Counter)  # by day, line, shift and tender
    sums.update({(day, "shift", shift, "cash"): Counter() for shift, day in closed_on.items()})
    columns = ("entry__position__day", "shift", "tender", "kind", "money", "reverses", "reverses__shift")
    for day, shift, tender, kind, money, reverses, reversed_shift in of_money.values_list(*columns).iterator():
        tender = tender or "cash"
        if not shift:
            line = "reversals" if reversed_shift else "no_shift"
        elif shift in closed_on and closed_on[shift] <= day:
            line = "shift"
        else:
            line = "open_shifts"
        row = sums[day, line, None if (line, tender) == ("open_shifts", "cash") else shift, tender]
        if kind == "over_short":
            row["over_short"] += money
            continue
        side = "taken" if (money > 0) != bool(reverses) else "paid"
        row.update({"receipts": 1, side: -abs(money) if reverses else abs(money)})
        row[f"{side}_reversed"] += abs(money) if reverses else 0
        if line == "open_shifts" and shift in closed_on:
            sums[closed_on[shift], "shift", shift, tender]["earlier"] += money

    def place(key):
        day, line, shift, tender = key
        return day, shift is None, shift or list(dict(LINES)).index(line), tender

    def total(day: Any, line: str, shift: int | None, tender: str) -> Any:
        figures = {name: sums[day, line, shift, tender][name] for name in FIGURES}
        return TenderTotal(day_id=day, line=line, shift_id=shift, tender=tender, **figures)

    totals.delete()
    totals.bulk_create((total(*key) for key in sorted(sums, key=place)), batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("accounting", "0008_revenue_by_stakes"), ("cashier", "0010_limits_and_seasons")]

    operations = [
        unprotect("accounting", "TenderTotal"),
        migrations.AddField(
            "tendertotal", "line", models.CharField(choices=LINES, default="", max_length=20), preserve_default=False
        ),
        migrations.AddField("tendertotal", "taken_reversed", MoneyField(default=0), preserve_default=False),
        migrations.AddField("tendertotal", "paid_reversed", MoneyField(default=0), preserve_default=False),
        migrations.AddField("tendertotal", "earlier", MoneyField(default=0), preserve_default=False),
        migrations.RunPython(add_up),
        protect("accounting", "TenderTotal"),
    ]
