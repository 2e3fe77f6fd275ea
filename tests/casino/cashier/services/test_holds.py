"""What a request that waits for approval would take is held."""

from importlib import import_module

import pytest
from django.apps import apps

from casino.cashier import approvals
from casino.cashier.models import CashOut
from casino.cashier.services import cash_outs, shifts
from casino.core.errors import Refused
from casino.ledger.accounts import wallet_balance
from casino.ledger.models import HeldChips
from casino.offboarding.account_closing import close_account
from casino.ops.audit.room import audit
from tables.seats import seating
from tables.tournaments.services import entering
from tests.casino.cashier.cage import adjust, approve, count, key, redeem, reverse, sell
from tests.support.factories import make_player, make_staff, make_table, make_tournament
from tests.support.pages import browser_of, markup

pytestmark = pytest.mark.usefixtures("audited")
upgrade = import_module("casino.cashier.migrations.0004_holds")


def test_a_drawer_is_not_counted_over_a_request_that_would_change_it(cashier, floor, player):
    asked = reverse(cashier, sell(cashier, player, 5000))
    with pytest.raises(Refused, match="would change this drawer"):
        count(cashier.shift, cashier, "500")
    assert "cannot be counted" in browser_of(cashier).get(cashier.shift.get_absolute_url()).text
    approve(asked, floor)
    assert [count(cashier.shift, counter, "500").over_short for counter in (cashier, floor)] == [None, 0]


def test_nor_closed_over_one_made_between_its_counts(cashier, floor, player):
    mistake = sell(cashier, player, 5000)
    count(cashier.shift, cashier, "500")
    asked = reverse(cashier, mistake)
    with pytest.raises(Refused, match="would change this drawer"):
        count(cashier.shift, floor, "500")
    approve(asked, floor)
    assert count(cashier.shift, floor, "500").over_short == 0


def test_a_request_that_moves_no_cash_holds_up_no_count(cashier, floor, player):
    asked = reverse(cashier, sell(cashier, player, 5000, "card"))
    assert [count(cashier.shift, counter, "500").status for counter in (cashier, floor)] == ["counting", "closed"]
    assert approve(asked, floor).shift is None


def test_held_chips_leave_by_no_route(cashier, floor):
    player, table, other = make_player(chips=100), make_table(), make_table()
    seating.sit(table_id=table.pk, player_id=player.pk, seat=1, amount=100, key="k")
    asked = reverse(cashier, sell(cashier, player, 5000))
    tournament = make_tournament()
    for route in [
        lambda: cash_outs.request(player=player, amount=1, key=key()),
        lambda: redeem(cashier, player, 1, "card"),
        lambda: seating.sit(table_id=other.pk, player_id=player.pk, seat=1, amount=100, key=key()),
        lambda: seating.top_up(table_id=table.pk, player_id=player.pk, amount=1, key=key()),
        lambda: entering.register(tournament_id=tournament.pk, player_id=player.pk, key=key()),
        lambda: adjust(cashier, player, -1),
        lambda: adjust(cashier, player, -2000),
    ]:
        with pytest.raises(Refused, match=r"there are 0\. Another 5,000 are held"):
            route()
    assert seating.quote(table_id=other.pk, player_id=player.pk).wallet == 0
    assert approve(asked, floor).chips == -5000


def test_the_player_and_the_cashier_see_what_is_held_but_only_staff_see_why(cashier, player):
    sell(cashier, player, 5300)
    adjust(cashier, player, -5000, reason="Suspected of angling")
    own, window = browser_of(player).get("/wallet/"), browser_of(cashier).get(f"/cashier/{player.pk}/")
    for page in (own, window):
        assert page.context["balance"] == 300 and "Held</dt> <dd>5,000" in markup(page)
    assert "angling" in window.text and "angling" not in own.text
    redeem(cashier, player, 300)


@pytest.mark.parametrize("ending", ["decline", "withdraw"])
def test_ending_a_request_frees_its_chips_and_its_cash(cashier, floor, player, ending):
    asked, other = reverse(cashier, sell(cashier, player, 5000)), make_player(chips=501)
    with pytest.raises(Refused, match=r"does not hold US\$501\.00, counting what waiting requests would take"):
        redeem(cashier, other, 501)
    if ending == "decline":
        approvals.decline(approval_id=asked.pk, actor=floor, reason="The sale was right")
    else:
        approvals.withdraw(approval_id=asked.pk, actor=cashier)
    redeem(cashier, player, 5000)
    assert shifts.expected_cash(cashier.shift) == 500


@pytest.mark.parametrize("chips", [800, 5000])
def test_a_reversal_takes_no_cash_that_the_drawer_lacks(cashier, player, chips):
    sale = sell(cashier, player, chips)
    redeem(cashier, make_player(chips=chips), chips)
    with pytest.raises(Refused, match="does not hold"):
        reverse(cashier, sale)
    assert (shifts.expected_cash(cashier.shift), wallet_balance(player.pk)) == (500, chips)


def test_an_account_does_not_close_over_a_waiting_request(cashier, floor, player):
    asked, manager = adjust(cashier, player, 5000), make_staff()
    with pytest.raises(Refused, match="waiting for a second person"):
        close_account(player_id=player.pk, actor=manager)
    approvals.decline(approval_id=asked.pk, actor=floor, reason="They are leaving")
    close_account(player_id=player.pk, actor=manager)


def test_a_cash_out_says_how_it_ended(cashier):
    player = make_player(chips=100)
    asked = cash_outs.request(player=player, amount=30, key="k")
    own, staff_client = browser_of(player), browser_of(cashier)
    assert ">Waiting</b>" in own.get("/wallet/").text
    payment = cash_outs.pay(cash_out_id=asked.pk, actor=cashier, tender="cash")
    assert ">Paid</b>" in own.get("/wallet/").text and ">Paid</b>" in staff_client.get(f"/players/{player.pk}/").text
    reverse(cashier, payment)
    assert ">Payment reversed</b>" in own.get("/wallet/").text
    page = staff_client.get(asked.get_absolute_url()).text
    assert "payment was reversed" in page and "already been paid" not in page
    with pytest.raises(Refused, match="payment was reversed"):
        cash_outs.pay(cash_out_id=asked.pk, actor=cashier, tender="cash")


def test_the_upgrade_holds_what_is_left_for_requests_that_were_waiting(cashier, floor, player):
    asked = reverse(cashier, sell(cashier, player, 5000))
    HeldChips.objects.all().delete()
    redeem(cashier, player, 100, "card")
    assert "not those that waiting requests would take" in audit().problems[0]
    upgrade.hold_chips(apps, None)
    assert wallet_balance(player.pk) == 0
    with pytest.raises(Refused, match="Another 4,900 are held"):
        redeem(cashier, player, 1)
    with pytest.raises(Refused, match="Not enough chips"):
        approve(asked, floor)
    assert wallet_balance(player.pk) == 0
    approvals.decline(approval_id=asked.pk, actor=floor, reason="Spent")
    assert wallet_balance(player.pk) == 4900


def test_the_upgrade_marks_reversed_payments(cashier):
    player = make_player(chips=100)
    asked = [cash_outs.request(player=player, amount=30, key=name) for name in "ab"]
    payments = [cash_outs.pay(cash_out_id=each.pk, actor=cashier, tender="cash") for each in asked]
    reverse(cashier, payments[0])
    CashOut.objects.update(status="paid")
    assert "not what its receipts show" in audit().problems[0]
    upgrade.mark_reversed(apps, None)
    assert [each.status for each in CashOut.objects.order_by("pk")] == ["reversed", "paid"]
