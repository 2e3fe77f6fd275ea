import re
from decimal import Decimal
from html import unescape
from uuid import uuid4

import pytest
from django.core.exceptions import ValidationError

from casino.cashier.models import CashOut
from casino.cashier.services.cash_outs import request
from casino.cashier.services.sales import sell_chips
from casino.cashier.services.shifts import open_shift
from casino.cashier.views.forms import CashField
from casino.core.http.paging import PAGE_SIZE
from casino.ledger.accounts import wallet_balance
from casino.ledger.models import Entry
from casino.players.actors import SYSTEM
from casino.room.models import Room
from tests.casino.cashier import cage
from tests.support.factories import make_player, make_staff, make_table, seat_players
from tests.support.pages import browser_of, markup

pytestmark = pytest.mark.django_db


@pytest.fixture
def shift(staff):
    return open_shift(actor=staff, opening_float=Decimal(100), key="k")


def sell(staff_client, player, amount, key=None, shown='{"chip_value": "1.00", "currency": "USD"}', to="sell"):
    form = {"amount": amount, "tender": "cash", "key": key or uuid4(), "shown": shown}
    return staff_client.post(f"/cashier/{player.pk}/?to={to}", form, follow=True)


def terms_on(page):
    [terms] = re.findall('name="shown" value="([^"]+)"', page.text)
    return unescape(terms)


@pytest.mark.parametrize(("to", "balance"), [("sell", 110), ("redeem", 90)])
@pytest.mark.parametrize(("change", "worth"), [({"chip_value": 5}, "US$5.00"), ({"currency": "EUR"}, "€1.00")])
def test_chips_are_exchanged_only_at_the_value_shown(staff_client, shift, to, balance, change, worth):
    player = make_player()
    stale = terms_on(staff_client.get(f"/cashier/{player.pk}/?to={to}"))
    Room.change(**change)
    sell_chips(player=player, amount=100, key="first", actor=SYSTEM)
    refused = sell(staff_client, player, "10", shown=stale, to=to)
    assert f"A chip is now worth {worth}" in refused.text
    assert wallet_balance(player.pk) == 100
    sell(staff_client, player, "10", shown=terms_on(refused), to=to)
    assert wallet_balance(player.pk) == balance


def test_a_form_sent_twice_sells_once(staff_client, staff, shift):
    player = make_player("Ace")
    key = staff_client.get(f"/cashier/{player.pk}/").context["form"]["key"].value()
    assert "Posted as receipt 1." in sell(staff_client, player, "1,000", key).text
    assert "counted once" in sell(staff_client, player, "1,000", key).text
    refused = sell(staff_client, player, "2,000", key)
    assert "already used" in refused.text
    assert (wallet_balance(player.pk), Entry.objects.get().actor) == (1000, staff)
    sell(staff_client, player, "1,000", refused.context["form"]["key"].value())
    assert wallet_balance(player.pk) == 2000


@pytest.mark.parametrize(
    ("amount", "complaint"),
    [("1.000", "whole number"), ("-5", "whole number"), ("", "required"), ("0", "from 1 to"), ("9" * 15, "from 1 to")],
)
def test_a_bad_amount_sells_nothing(staff_client, shift, amount, complaint):
    assert complaint in sell(staff_client, make_player(), amount).text
    assert not Entry.objects.exists()


def test_search_finds_people_with_their_balances(staff_client):
    make_player("River_Rat", chips=70)
    make_player("driver")
    bot = make_player("riverbot", is_bot=True)

    def found(text):
        return [(each.username, each.wallet) for each in staff_client.get("/cashier/", {"q": text}).context["players"]]

    assert found(" RIVER ") == [("River_Rat", 70), ("driver", 0)]
    assert found("_") == [("River_Rat", 70)]
    assert "filter was ignored" in staff_client.get("/cashier/", {"q": "\0"}).text
    assert sell(staff_client, bot, "5").status_code == 404


def test_a_cash_out_leads_to_its_players_statement_even_for_a_bot(staff_client):
    bot = make_player(chips=100)
    request(player=bot, amount=100, key="k")
    type(bot).objects.filter(pk=bot.pk).update(is_bot=True)
    page = staff_client.get(CashOut.objects.get().get_absolute_url()).text
    assert "Cash-out requested" in staff_client.get(re.search('href="([^"]+)">See their statement', page)[1]).text


def test_the_wallet_shows_its_owner_where_their_chips_are(client):
    player, _ = seat_players(make_table(name="Gardena"), [400, 900], wallet=1100)
    client.force_login(player)
    response = client.get("/wallet/")
    assert (response.context["balance"], response.context["on_tables"]) == (1100, 400)
    assert [(line.amount, line.balance) for line in response.context["page"]] == [(-400, 1100), (1500, 1500)]
    assert "Buy-in · Gardena" in response.text


def test_a_long_statement_comes_in_pages(client, django_assert_max_num_queries):
    player = make_player()
    for number in range(PAGE_SIZE + 2):
        sell_chips(player=player, amount=1, key=str(number), actor=SYSTEM)
    client.force_login(player)
    client.get("/wallet/")  # a first visit is noted
    with django_assert_max_num_queries(PAGE_SIZE - 4):
        assert len(client.get("/wallet/", {"page": "nonsense"}).context["page"]) == PAGE_SIZE
    assert [line.balance for line in client.get("/wallet/", {"page": 2}).context["page"]] == [2, 1]


@pytest.mark.parametrize(
    ("typed", "cash"),
    [("0", "0.00"), ("1,250", "1250.00"), ("1,250.5", "1250.50"), ("12,05", "12.05"), ("1.250", None), ("-1", None)],
)
def test_cash_is_read_as_typed_or_refused(typed, cash):
    if cash:
        assert str(CashField().clean(typed)) == cash
    else:
        with pytest.raises(ValidationError):
            CashField().clean(typed)


def test_a_player_sees_their_own_receipt_without_its_reason(staff):
    player = make_player()
    address = cage.adjust(staff, player, 5, reason="Suspected of angling").get_absolute_url()
    own = browser_of(player).get(address)
    assert "US$5.00" in own.text and "angling" not in own.text
    assert "angling" in browser_of(staff).get(address).text
    assert browser_of(make_player()).get(address).status_code == 403


def test_no_page_gives_a_count_away(staff_client, staff):
    cashier = cage.at_work(cash="500")
    cage.sell(cashier, make_player(), 277)
    cage.count(cashier.shift, cashier, "771.23")
    for path in (cashier.shift.get_absolute_url(), "/shifts/", "/cashier/", "/log/", "/notices/"):
        text = staff_client.get(path).text
        assert "777.00" not in text and "771.23" not in text, path
    report = staff_client.post(
        cashier.shift.get_absolute_url(), {"action": "count", "round": 1, "amount": "771.23"}, follow=True
    )
    assert "777.00" in report.text and "5.77 short" in markup(report)


def test_only_its_owner_withdraws_a_cash_out():
    owner = browser_of(player := make_player(chips=50))
    owner.post("/wallet/", {"amount": "20", "tender": "card", "key": uuid4()})
    withdrawal = {"action": "withdraw", "cash_out_id": CashOut.objects.get().pk}
    assert browser_of(make_player()).post("/wallet/", withdrawal).status_code == 403
    assert wallet_balance(player.pk) == 30
    owner.post("/wallet/", withdrawal)
    assert wallet_balance(player.pk) == 50


def test_readers_cannot_write_through_the_pages_that_they_may_read():
    cashier, player = cage.at_work(), make_player()
    receipt, approval = cage.sell(cashier, player, 10), cage.adjust(cashier, player, 5000)
    auditor, values = browser_of(make_staff("auditor")), {"key": uuid4(), "reason": "No", "amount": 1, "round": 1}
    for path, action in [
        (receipt.get_absolute_url(), "reverse"),
        (cashier.shift.get_absolute_url(), "count"),
        (cashier.shift.get_absolute_url(), "fill"),
        (cashier.shift.get_absolute_url(), "return"),
        (cashier.shift.get_absolute_url(), "float"),
        ("/shifts/", "open"),
    ]:
        assert auditor.post(path, values | {"action": action, "opening_float": 1}).status_code == 403, action
    assert (
        browser_of(make_staff("cashier")).post(f"/approvals/{approval.pk}/", {"action": "approve"}).status_code == 403
    )


def test_a_mistyped_float_does_not_lose_the_page_that_asked_for_it(staff_client, player):
    window = f"/cashier/{player.pk}/"
    typed = {"action": "open", "key": uuid4(), "next": window}
    refused = staff_client.post("/shifts/", typed | {"opening_float": "$200"}).text
    assert "with no sign" in refused and f'name="next" value="{window}"' in refused
    assert staff_client.post("/shifts/", typed | {"opening_float": "200"}).url == window


def test_a_recount_is_asked_for_only_until_it_begins():
    cashier, floor = cage.at_work(), make_staff("floor")
    browser, page = browser_of(floor), cashier.shift.get_absolute_url()
    cage.count(cashier.shift, cashier, "500")
    cage.count(cashier.shift, floor, "499")
    assert "counts differed" in browser.get(page).text
    cage.count(cashier.shift, cashier, "500", round=2)
    assert "counts differed" not in browser.get(page).text


def test_an_approver_is_asked_about_the_change_to_a_drawer_by_name():
    cashier = cage.at_work()
    cage.return_cash(cashier, "20")
    cage.correct_float(cashier, "450")
    page = markup(browser_of(make_staff("floor")).get("/approvals/"))
    assert "Approve a return to the safe of US$20.00 for" in page and "Approve a float of US$450.00 for" in page
