"""A club's host runs the cage alone."""

import pytest

from casino.cashier.models import Receipt, Shift
from casino.cashier.services import cash_outs
from casino.core.errors import Refused
from casino.room.models import Room
from tests.casino.cashier.cage import adjust, at_work, key, redeem, reverse, sell
from tests.support.factories import make_club
from tests.support.pages import browser_of

pytestmark = pytest.mark.usefixtures("audited")


def test_the_host_handles_any_wallet_with_no_shift_and_no_second_person(player):
    host = make_club()
    sell(host, host, 500)
    reverse(host, sell(host, player, 5000))
    assert isinstance(adjust(host, host, 5000), Receipt)
    redeem(host, host, 2000)
    cash_outs.pay(cash_out_id=cash_outs.request(player=host, amount=10, key=key()).pk, actor=host, tender="cash")
    assert not Shift.objects.exists()
    assert set(Receipt.objects.values_list("shift", "two_person")) == {(None, False)}


def test_no_page_asks_the_host_for_a_shift(db):
    host = make_club()
    sell(host, host, 10)
    asked, browser = cash_outs.request(player=host, amount=10, key=key()), browser_of(host)
    for path, wanted in [
        ("/cashier/", "Latest receipts"),
        (f"/cashier/{host.pk}/", "Sell chips"),
        (asked.get_absolute_url(), "Pay "),
    ]:
        page = browser.get(path).text
        assert wanted in page and "Open a shift" not in page and "Shifts" not in page


def test_a_shift_that_is_still_open_keeps_its_takings(player):
    cashier = at_work()
    make_club()
    assert sell(cashier, player, 100).shift == cashier.shift


def test_a_staffed_room_needs_a_shift_even_without_the_two_person_rules(player):
    host = make_club()
    Room.change(kind=Room.Kind.STAFFED)
    with pytest.raises(Refused, match="Open a shift"):
        sell(host, player, 100)
