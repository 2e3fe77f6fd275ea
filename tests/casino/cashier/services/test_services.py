from contextlib import suppress
from datetime import timedelta
from decimal import Decimal

import pytest
import time_machine
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.cashier import approvals, selectors
from casino.cashier.models import Approval, Receipt
from casino.cashier.services import adjustments, cash_outs, shifts
from casino.core.errors import NotAllowed, Refused
from casino.ledger import accounts
from casino.ledger.accounts import wallet_balance
from casino.ledger.models import Account
from casino.ops.audit.room import audit
from casino.players.actors import SYSTEM, Authorized
from casino.players.models import Player
from casino.room.models import Room
from tests.casino.cashier.cage import adjust, at_work, count, key, redeem, return_cash, reverse, sell
from tests.support.factories import make_player, make_staff

pytestmark = pytest.mark.usefixtures("audited")


def api_key(pk, owner=None):
    return Authorized(person_id=owner, api_key_id=pk)


def test_a_sale_has_a_receipt_a_log_entry_and_a_notice(cashier, player):
    Room.change(chip_value=Decimal("0.07"))
    receipt = Receipt.objects.get(pk=sell(cashier, player, 3, reference=f"for {player}, a@b.example").pk)
    assert (receipt.number, receipt.money, receipt.shift) == (1, Decimal("0.21"), cashier.shift)
    assert receipt.reference == f"for {player}, a@b.example"
    assert LogEntry.objects.get(action=Action.RECEIPT_SALE).after == {"chips": 3, "money": "0.21", "tender": "cash"}
    assert player.notices.get().text == "You bought 3 chips."


def test_the_largest_sums_are_exact(cashier, player):
    Room.change(chip_value=Decimal("999999.99"))
    sell(cashier, player, 999_999_999)
    sell(cashier, player, 2)
    assert shifts.expected_cash(cashier.shift) == Decimal("999999991000499.99")


def test_a_refusal_leaves_no_gap_in_the_numbers(cashier, player):
    sell(cashier, player, 10)
    with pytest.raises(Refused, match="Not enough chips"):
        redeem(cashier, player, 11)
    assert redeem(cashier, player, 10).number == 2


def test_a_repeat_is_answered_even_after_the_shift(cashier, player):
    first = sell(cashier, player, 10, key="k")
    count(cashier.shift, cashier, "510")
    assert sell(cashier, player, 10, key="k") == first
    with pytest.raises(Refused, match="already used"):
        sell(cashier, player, 10, "card", key="k")
    with pytest.raises(Refused, match="Open a shift"):
        sell(cashier, player, 10)


def test_a_drawer_pays_only_what_it_holds(cashier, player):
    sell(cashier, player, 900, "card")
    with pytest.raises(Refused, match=r"does not hold US\$501\.00"):
        redeem(cashier, player, 501)
    for _ in range(2):
        shifts.fill(actor=cashier, amount=Decimal(1), key="k")
    redeem(cashier, player, 501)
    assert (shifts.expected_cash(cashier.shift), wallet_balance(player.pk)) == (0, 399)


@pytest.mark.parametrize("restriction", [{"status": "barred"}, {"excluded_until": timezone.now() + timedelta(days=9)}])
def test_whoever_is_restricted_can_cash_out_but_not_buy(cashier, restriction):
    player = make_player(chips=50)
    Player.objects.filter(pk=player.pk).update(**restriction)
    with pytest.raises(Refused, match="cannot be sold or given"):
        sell(cashier, player, 5)
    with pytest.raises(Refused, match="cannot be sold or given"):
        adjustments.promote(player=player, amount=5000, reason="Come back", key="k", actor=cashier)
    redeem(cashier, player, 50)


def test_nobody_handles_their_own_wallet(cashier):
    mistake, asked = sell(SYSTEM, cashier, 50), cash_outs.request(player=cashier, amount=5, key="k")
    for attempt in [
        lambda: sell(cashier, cashier, 5),
        lambda: sell(api_key(1, owner=cashier.pk), cashier, 5),
        lambda: redeem(cashier, cashier, 5),
        lambda: adjust(cashier, cashier, 5),
        lambda: reverse(cashier, mistake),
        lambda: cash_outs.pay(cash_out_id=asked.pk, actor=cashier, tender="cash"),
    ]:
        with pytest.raises(Refused, match="your own wallet"):
            attempt()


def test_a_one_person_club_needs_nobody_else_and_its_records_say_so():
    Room.change(two_person=False)
    owner = at_work("manager")
    assert not sell(owner, owner, 5).two_person
    assert adjust(owner, owner, 9000).chips == 9000
    shift = count(owner.shift, owner, "505")
    assert (shift.status, shift.two_person) == ("closed", False)
    assert not LogEntry.objects.filter(two_person=True).exists()


def test_above_the_threshold_a_second_person_approves_once(player, floor):
    manager = make_staff()
    assert isinstance(adjust(manager, player, 1000), Receipt)
    approval = adjust(manager, player, 1001, key="k")
    assert adjust(manager, player, 1001, key="k") == approval
    assert (wallet_balance(player.pk), floor.notices.count(), manager.notices.count()) == (1000, 1, 0)
    with pytest.raises(Refused, match="your own request"):
        approvals.approve(approval_id=approval.pk, actor=manager)
    receipts = {approvals.approve(approval_id=approval.pk, actor=floor) for _ in range(2)}
    assert receipts == {adjust(manager, player, 1001, key="k")}
    with pytest.raises(Refused, match="already been approved"):
        approvals.decline(approval_id=approval.pk, actor=floor, reason="No")
    assert wallet_balance(player.pk) == 2001


def test_splitting_a_request_does_not_avoid_the_second_person(cashier, player):
    gift = adjustments.promote(player=player, amount=400, reason="Welcome", key=key(), actor=make_staff())
    parts = [gift, adjust(api_key(1), player, 400), adjust(cashier, player, 200)]
    assert [type(each) for each in parts] == [Receipt] * 3
    assert isinstance(adjust(cashier, player, 1), Approval)
    assert isinstance(reverse(cashier, redeem(cashier, player, 100)), Approval)
    assert isinstance(adjust(cashier, make_player(), 1000), Receipt)


@pytest.mark.parametrize("actors", [lambda: (make_staff(), make_staff()), lambda: (api_key(1), api_key(2))])
def test_nor_does_spreading_it_over_many_wallets(floor, actors):
    generous, other = actors()
    assert {type(adjust(generous, make_player(), 1000)) for _ in range(10)} == {Receipt}
    waiting = adjust(generous, make_player(), 1)
    assert approvals.approve(approval_id=waiting.pk, actor=floor).chips == 1
    assert isinstance(adjust(other, make_player(), 1000), Receipt)
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert isinstance(adjust(generous, make_player(), 1000), Receipt)


def test_chips_taken_away_are_counted_apart_from_chips_given(cashier, player):
    sell(cashier, player, 5000)
    outcomes = [type(adjust(cashier, player, chips)) for chips in (1000, -600, 600, -600, -400)]
    assert outcomes == [Receipt, Receipt, Approval, Approval, Receipt]


def test_what_was_approved_or_is_a_day_old_no_longer_counts(cashier, floor, player):
    approvals.approve(approval_id=adjust(cashier, player, 5000).pk, actor=floor)
    assert isinstance(adjust(cashier, player, 1000), Receipt)
    for hours, outcome in [(23, Approval), (25, Receipt)]:
        with time_machine.travel(timezone.now() + timedelta(hours=hours)):
            assert isinstance(adjust(cashier, player, 1000), outcome)


def test_nobody_approves_chips_for_themselves(cashier, floor):
    with pytest.raises(Refused, match="your own wallet"):
        approvals.approve(approval_id=adjust(cashier, floor, 5000).pk, actor=floor)


def test_a_declined_or_withdrawn_request_moves_nothing(cashier, floor, player):
    declined, withdrawn = adjust(cashier, player, 5000), adjust(cashier, player, 6000)
    approvals.decline(approval_id=declined.pk, actor=floor, reason="No slip")
    with pytest.raises(NotAllowed):
        approvals.withdraw(approval_id=withdrawn.pk, actor=floor)
    approvals.withdraw(approval_id=withdrawn.pk, actor=cashier)
    for each in (declined, withdrawn):
        with pytest.raises(Refused, match="already been"):
            approvals.approve(approval_id=each.pk, actor=floor)
    assert wallet_balance(player.pk) == 0


def test_an_api_key_needs_no_shift_but_a_reason_and_approval(player, floor):
    program = api_key(7)
    assert sell(program, player, 5000, "transfer").shift is None
    with pytest.raises(Refused, match="Give a reason"):
        adjust(program, player, 5, reason=" ")
    receipt = approvals.approve(approval_id=adjust(program, player, -2000).pk, actor=floor)
    assert (receipt.api_key_id, receipt.approver, wallet_balance(player.pk)) == (7, floor, 3000)


def test_a_mistake_is_reversed_once_in_its_own_drawer(cashier, player):
    mistake = sell(cashier, player, 900)
    reversal = reverse(at_work(), mistake)
    assert (reversal.shift, shifts.expected_cash(cashier.shift), wallet_balance(player.pk)) == (cashier.shift, 500, 0)
    with pytest.raises(Refused, match="already been reversed"):
        reverse(cashier, mistake)
    with pytest.raises(Refused, match="Only a sale"):
        reverse(cashier, reversal)


def test_a_large_reversal_waits_and_leaves_a_closed_shift_alone(cashier, floor, player):
    mistake = sell(cashier, player, 5000)
    for counter in (cashier, floor):
        count(cashier.shift, counter, "5500")
    approval = reverse(cashier, mistake)
    with pytest.raises(Refused, match="already waiting"):
        reverse(cashier, mistake)
    assert approvals.approve(approval_id=approval.pk, actor=floor).shift is None


def test_a_cash_out_holds_its_chips_until_it_ends(cashier):
    player = make_player(chips=100)
    paid, declined, withdrawn = (cash_outs.request(player=player, amount=30, key=name) for name in "abc")
    assert cash_outs.request(player=player, amount=30, key="a") == paid
    with pytest.raises(Refused, match="Not enough"):
        redeem(cashier, player, 11)
    for _ in range(2):
        cash_outs.pay(cash_out_id=paid.pk, actor=cashier, tender="cash")
        cash_outs.decline(cash_out_id=declined.pk, actor=cashier, reason="No ID")
        cash_outs.withdraw(cash_out_id=withdrawn.pk, player=player)
    with pytest.raises(Refused, match="already been paid"):
        cash_outs.pay(cash_out_id=paid.pk, actor=at_work(), tender="cash")
    with pytest.raises(Refused, match="already been paid"):
        cash_outs.withdraw(cash_out_id=paid.pk, player=player)
    assert (wallet_balance(player.pk), shifts.expected_cash(cashier.shift)) == (70, 470)


@pytest.mark.parametrize(("counted", "chips", "money"), [("487.50", -2, "-12.50"), ("500.35", 0, "0.35")])
def test_two_agreeing_counts_post_the_over_or_short(cashier, floor, counted, chips, money):
    Room.change(chip_value=5)
    assert {count(cashier.shift, cashier, counted).status for _ in range(2)} == {"counting"}
    assert count(cashier.shift, floor, counted).over_short == Receipt.objects.get().money == Decimal(money)
    assert accounts.house(Account.Kind.OVER_SHORT).balance == chips


def test_counts_that_differ_are_both_made_again(cashier, floor):
    count(cashier.shift, cashier, "500")
    with pytest.raises(Refused, match="cannot be changed"):
        count(cashier.shift, cashier, "499")
    assert [count(cashier.shift, floor, "499").round for _ in range(2)] == [2, 2]
    assert count(cashier.shift, floor, "500", round=2).status == "counting"
    assert count(cashier.shift, cashier, "500", round=2).over_short == 0
    assert not Receipt.objects.exists()


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 1500)), min_size=8, max_size=25))
def test_any_day_at_the_cage_proves(cashier, floor, player, steps):
    def pick(rows, number):
        return [rows[number % len(rows)]] if rows else []

    jobs = [
        lambda n: sell(cashier, player, n),
        lambda n: redeem(cashier, player, n),
        lambda n: adjust(cashier, player, n if n % 3 else -n),
        lambda n: [reverse(cashier, each) for each in pick(Receipt.objects.order_by("pk"), n)],
        lambda n: [approvals.approve(approval_id=a.pk, actor=floor) for a in pick(Approval.objects.all(), n)],
        lambda n: cash_outs.request(player=player, amount=n, key=key()),
        lambda n: [cash_outs.pay(cash_out_id=c.pk, actor=cashier, tender="cash") for c in pick(waiting(), n)],
        lambda n: [cash_outs.withdraw(cash_out_id=c.pk, player=player) for c in pick(waiting(), n)],
        lambda n: return_cash(cashier, n),
        lambda n: [approvals.withdraw(approval_id=a.pk, actor=cashier) for a in pick(Approval.objects.all(), n)],
    ]
    waiting = selectors.pending_cash_outs
    with transaction.atomic():
        for job, number in steps:
            with suppress(Refused):
                jobs[job](number)
        for approval in selectors.pending_approvals():  # whatever waits can still be posted
            approvals.approve(approval_id=approval.pk, actor=floor)
        returned = shifts.total_of(cashier.shift, "return")
        assert 0 <= shifts.expected_cash(cashier.shift) == 500 - returned - accounts.cage().balance
        assert audit().problems == []
        transaction.set_rollback(True)
