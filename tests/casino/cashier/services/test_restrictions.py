"""What the cage may give to a player who may not play, or has set a limit."""

from datetime import timedelta

import pytest
import time_machine
from django.db import transaction
from django.urls import reverse as address
from django.utils import timezone

from casino.cashier import approvals
from casino.cashier.models import Approval
from casino.core.errors import Refused
from casino.ledger.accounts import wallet_balance
from casino.membership.self_limits import set_limit, start_break
from casino.players.models import Player
from gameplay.runtime.voiding import void_hand
from tables.seats import seating
from tables.seats.settlement import Outcome, settle_hand
from tests.casino.cashier.cage import adjust, approve, key, redeem, reverse, sell
from tests.support.factories import make_player, make_table, seat_players
from tests.support.pages import browser_of, markup, words
from tests.support.playing import deal

audited = pytest.mark.usefixtures("audited")


@audited
@pytest.mark.parametrize("restriction", [{"status": "barred"}, {"excluded_until": timezone.now() + timedelta(days=9)}])
def test_only_a_named_correction_adds_chips_to_a_restricted_player(cashier, floor, player, restriction):
    sale, strangers = sell(cashier, player, 50), sell(cashier, make_player(), 50)
    earlier = adjust(cashier, player, 5000)
    Player.objects.filter(pk=player.pk).update(**restriction)
    for attempt in (lambda: adjust(cashier, player, 5), lambda: approve(earlier, floor)):
        with pytest.raises(Refused, match="name its receipt or hand"):
            attempt()
    approvals.withdraw(approval_id=earlier.pk, actor=cashier)
    with pytest.raises(Refused, match="not this player's"):
        adjust(cashier, player, 5, receipt=strangers)
    form = {"direction": "add", "amount": 5, "reason": "Paid 55", "receipt": sale.number, "key": key()}
    browser_of(cashier).post(f"/cashier/{player.pk}/?to=adjust", form)
    page = browser_of(floor).get("/approvals/")
    assert f">{restriction.get('status', 'self-excluded')}</b>" in page.text
    assert f"to correct receipt {sale.number}" in words(page)
    assert approve(Approval.objects.get(status="pending"), floor).corrects_receipt == sale
    assert adjust(cashier, player, -1).chips == -1
    assert wallet_balance(player.pk) == 54


def test_a_named_hand_must_be_one_that_they_played(cashier, floor):
    table = make_table()
    player, _ = seat_players(table, [100, 100])
    sittings = zip(table.sittings.order_by("seat"), [-10, 10], strict=True)
    outcomes = [Outcome(each.pk, each.account_id, 10, net, 100 + net) for each, net in sittings]
    with transaction.atomic():
        settle_hand(table_id=table.pk, number=7, outcomes=outcomes, rake=0, rake_account_id=0)
    start_break(actor=player, days=183)
    staff_client, form = (
        browser_of(cashier),
        {"direction": "add", "amount": 10, "reason": "A misdeal", "table": table.pk},
    )
    for hand, answer in [("", "Name either"), (8, "or voided hand 8"), (7, f"to correct hand 7 at {table}")]:
        sent = form | {"hand": hand, "key": key()}
        assert answer in words(staff_client.post(f"/cashier/{player.pk}/?to=adjust", sent, follow=True))
    receipt = approve(Approval.objects.get(), floor)
    assert (receipt.corrects_table, receipt.corrects_hand, wallet_balance(player.pk)) == (table, 7, 10)


@audited
def test_a_voided_hand_can_be_named_for_those_who_sat_in_it(cashier, floor):
    table, latecomer = make_table(), make_player(chips=500)
    player, *_ = seat_players(table, [200] * 3)
    number = deal(table).hand_number
    start_break(actor=player, days=183)
    with pytest.raises(Refused, match="not in a finished or voided hand"):
        adjust(cashier, player, 10, table=table, hand=number)
    void_hand(table_id=table.pk, number=number, actor=floor, why="A misdeal")
    seating.sit(table_id=table.pk, player_id=latecomer.pk, seat=5, amount=250, key="k")
    for who, where, hand in [(latecomer, table, number), (player, table, number + 1), (player, make_table(), number)]:
        with pytest.raises(Refused, match="not in a finished or voided hand"):
            adjust(cashier, who, 10, table=where, hand=hand)
    assert approve(adjust(cashier, player, 10, table=table, hand=number), floor).corrects_hand == number


@audited
def test_a_limit_caps_the_chips_bought(cashier, player):
    set_limit(actor=player, days=1, chips=300)
    set_limit(actor=player, days=7, chips=400)
    with pytest.raises(Refused, match=r"daily limit of 300 chips\. They can buy 300 more"):
        sell(cashier, player, 5000)
    reverse(cashier, sell(cashier, player, 300))
    first = sell(cashier, player, 200, key="k")
    assert sell(cashier, player, 200, key="k") == first
    assert "can buy <strong>100</strong> more" in browser_of(cashier).get(f"/cashier/{player.pk}/").text
    redeem(cashier, player, 50)
    with pytest.raises(Refused, match="can buy 100 more"):
        sell(cashier, player, 101, "card")
    sell(cashier, player, 100)
    seating.sit(table_id=make_table().pk, player_id=player.pk, seat=1, amount=250, key="k")
    assert "Bought 300 of 300 and put 250 of 300 into play" in markup(browser_of(player).get(address("limits")))
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        with pytest.raises(Refused, match=r"weekly limit of 400 chips\. They can buy 100 more"):
            sell(cashier, player, 101)
        sell(cashier, player, 100)
