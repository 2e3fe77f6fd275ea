from datetime import timedelta
from decimal import Decimal
from unittest.mock import ANY

import pytest
import time_machine
from django.utils import timezone

from casino.accounting.exports import summary
from casino.accounting.models import DayClosing, TenderTotal
from casino.accounting.rollup.update import update_books
from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.cashier import approvals
from casino.cashier.models import Approval, Fill, Receipt
from casino.cashier.services import shifts
from casino.core.errors import NotAllowed, Refused
from casino.ledger import accounts
from casino.ledger.models import Account, ClosedDay
from casino.room.models import Room
from tests.casino.cashier.cage import (
    approve,
    at_work,
    correct_float,
    count,
    key,
    redeem,
    return_cash,
    reverse,
)
from tests.support.factories import make_player, make_staff
from tests.support.pages import browser_of

pytestmark = pytest.mark.usefixtures("audited")


def close(cashier, floor, counted):
    count(cashier.shift, cashier, counted)
    return count(cashier.shift, floor, counted)


def test_a_mistyped_float_is_corrected_by_two_people(floor):
    cashier = at_work(cash="5000")
    staff_client, page = browser_of(cashier), cashier.shift.get_absolute_url()
    form = {"action": "float", "amount": "500", "reason": "An extra zero", "key": key()}
    for _ in range(2):
        assert "from US$5,000.00 to US$500.00" in staff_client.post(page, form, follow=True).text
    with pytest.raises(Refused, match="already waiting"):
        correct_float(cashier, "50")
    with pytest.raises(Refused, match="would change this drawer"):
        count(cashier.shift, cashier, "500")
    decision = f"/approvals/{Approval.objects.get().pk}/"
    for said in ("Approved, and recorded", "already been approved, and recorded"):
        assert said in browser_of(floor).post(decision, {"action": "approve"}, follow=True).text
    logged = LogEntry.objects.get(action=Action.SHIFT_FLOAT_CORRECTED)
    assert (logged.actor, logged.why) == (cashier, "An extra zero")
    assert (logged.before, logged.after) == ({"float": "5000.00"}, {"float": "500.00", "request": ANY})
    assert close(cashier, floor, "500").over_short == 0
    assert f"Approved by {floor}" in staff_client.get(page).text
    assert "This shift has closed" in staff_client.post(page, form | {"key": key()}).text


def test_cash_goes_back_to_the_safe_and_is_held_until_then(cashier, floor):
    asked = return_cash(cashier, "400.50")
    for too_much in (lambda: return_cash(cashier, "100"), lambda: redeem(cashier, make_player(chips=100), 100)):
        with pytest.raises(Refused, match=r"does not hold US\$100\.00"):
            too_much()
    assert shifts.expected_cash(cashier.shift) == 500
    approve(asked, floor)
    assert LogEntry.objects.get(action=Action.SHIFT_CASH_RETURNED).after == {"money": "400.50", "request": asked.pk}
    assert close(cashier, floor, "99.50").over_short == 0


def test_a_float_is_not_corrected_to_less_than_was_paid_from_it(cashier):
    redeem(cashier, make_player(chips=100), 100)
    with pytest.raises(Refused, match="does not hold"):
        correct_float(cashier, "99")


def test_while_a_drawer_is_counted_its_float_can_change_but_no_cash_leaves(cashier, floor):
    count(cashier.shift, cashier, "50")
    with pytest.raises(Refused, match="being counted"):
        return_cash(cashier, "1")
    approve(correct_float(at_work("manager"), "50", shift_id=cashier.shift.pk), floor)
    assert count(cashier.shift, floor, "50").over_short == 0


def test_only_its_cashier_returns_cash_and_only_somebody_else_approves(cashier, floor):
    manager = at_work("manager")
    with pytest.raises(NotAllowed, match="not your drawer"):
        return_cash(manager, "1", shift_id=cashier.shift.pk)
    with pytest.raises(Refused, match="Give a reason"):
        return_cash(manager, "1", reason=" ")
    asked = return_cash(manager, "0.01")
    with pytest.raises(Refused, match="your own request"):
        approve(asked, manager)
    approvals.withdraw(approval_id=asked.pk, actor=manager)
    close(manager, floor, "400")
    with pytest.raises(Refused, match="your own drawer"):
        approve(reverse(cashier, Receipt.objects.get()), manager)


def test_a_host_alone_needs_nobody_and_an_old_form_changes_nothing():
    Room.change(two_person=False)
    host = at_work("manager")
    first = correct_float(host, "50", key="k")
    correct_float(host, "500")
    assert correct_float(host, "50", key="k") == first
    with pytest.raises(Refused, match="already used"):
        correct_float(host, "60", key="k")
    assert isinstance(return_cash(host, "100"), Fill)
    assert count(host.shift, host, "390").over_short == -10
    assert reverse(host, Receipt.objects.get()).money == 10


@pytest.mark.parametrize("counted", ["487.50", "500.35"])
def test_a_wrong_over_or_short_is_undone_in_the_open_day(cashier, floor, counted):
    Room.change(chip_value=5)
    over = close(cashier, floor, counted).over_short
    wrong = Receipt.objects.get()
    with time_machine.travel(timezone.now() + timedelta(days=1)) as clock:
        update_books()
        sealed = list(DayClosing.objects.values()), list(TenderTotal.objects.values())
        staff_client = browser_of(cashier)
        staff_client.post(wrong.get_absolute_url(), {"action": "reverse", "reason": "Found in the safe", "key": key()})
        undoing = approve(Approval.objects.get(), floor)
        for receipt, refusal in [(wrong, "already been reversed"), (undoing, "Only a sale")]:
            with pytest.raises(Refused, match=refusal):
                reverse(make_staff(), receipt)
        assert ">undone</b>" in staff_client.get("/shifts/").text
        assert "Undone by" in staff_client.get(cashier.shift.get_absolute_url()).text
        assert "Found in the safe" in staff_client.get(undoing.get_absolute_url()).text
        clock.shift(timedelta(days=1))
        update_books()
    assert (
        list(DayClosing.objects.order_by("pk").values()[:1]),
        list(TenderTotal.objects.order_by("pk").values()[:1]),
    ) == sealed
    assert [(row.shift, row.over_short) for row in TenderTotal.objects.order_by("pk")] == [
        (cashier.shift, over),
        (None, -over),
    ]
    exported = [summary._debits(day, Room.current(), []) for day in ClosedDay.objects.order_by("date")]
    assert exported == [{"cage": over, "over_short": -over}, {"cage": -over, "over_short": over}]
    assert (accounts.house(Account.Kind.OVER_SHORT).balance, undoing.money) == (0, 500 - Decimal(counted))
