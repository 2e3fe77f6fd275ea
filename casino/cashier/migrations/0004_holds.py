"""Holds the chips of requests that are already waiting, and marks the cash-outs whose payment was reversed."""

from django.db import migrations


def hold_chips(apps, editor):
    accounts, holds = (apps.get_model("ledger", name).objects for name in ("Account", "HeldChips"))
    for approval in apps.get_model("cashier", "Approval").objects.filter(status="pending", chips__lt=0):
        wallet = accounts.get(player=approval.player_id, kind="wallet")
        holds.create(key=approval.key, account=wallet, chips=-approval.chips)


def mark_reversed(apps, editor):
    cash_outs = apps.get_model("cashier", "CashOut").objects
    cash_outs.filter(status="paid", outcome__reversal__isnull=False).update(status="reversed")


class Migration(migrations.Migration):
    dependencies = [("cashier", "0003_corrections"), ("ledger", "0006_held_chips")]

    operations = [migrations.RunPython(hold_chips), migrations.RunPython(mark_reversed)]
