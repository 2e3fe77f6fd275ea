from uuid import uuid4

import pytest

from casino.cashier.services import sell_chips
from casino.ledger.accounts import wallet_balance
from casino.ledger.models import Entry
from casino.ledger.selectors import recent_sales
from casino.room.pages import PAGE_SIZE
from tests.factories import make_player, make_table, seat_players

pytestmark = pytest.mark.django_db


def sell(desk, player, amount, key=None):
    return desk.post(f"/cashier/{player.pk}/", {"amount": amount, "key": key or uuid4()}, follow=True)


def test_a_form_sent_twice_sells_once(desk, staff):
    player = make_player("Ace")
    key = desk.get(f"/cashier/{player.pk}/").context["form"]["key"].value()
    assert "Sold 1,000 chips to Ace." in sell(desk, player, "1,000", key).text
    repeat = sell(desk, player, "1,000", key)
    assert "counted once" in repeat.text
    assert "Nothing was sold" in sell(desk, player, "2,000", key).text
    assert (wallet_balance(player.pk), Entry.objects.get().actor) == (1000, staff)
    sell(desk, player, "1,000", repeat.context["form"]["key"].value())
    assert wallet_balance(player.pk) == 2000


@pytest.mark.parametrize(
    ("amount", "complaint"),
    [("1.000", "whole number"), ("-5", "whole number"), ("", "required"), ("0", "from 1 to"), ("9" * 15, "from 1 to")],
)
def test_a_bad_amount_sells_nothing(desk, amount, complaint):
    assert complaint in sell(desk, make_player(), amount).text
    assert not Entry.objects.exists()


def test_search_finds_people_with_their_balances(desk):
    make_player("River_Rat", chips=70)
    make_player("driver")
    bot = make_player("riverbot", is_bot=True)

    def found(text):
        return [(each.username, each.wallet) for each in desk.get("/cashier/", {"q": text}).context["page"]]

    assert found(" RIVER ") == [("driver", 0), ("River_Rat", 70)]
    assert found("_") == [("River_Rat", 70)]
    assert "filter was ignored" in desk.get("/cashier/", {"q": "\0"}).text
    assert sell(desk, bot, "5").status_code == 404


def test_recent_sales_are_the_latest_and_nothing_else():
    players = seat_players(make_table(), [100, 200, 300])
    assert [(line.account.player, line.amount) for line in recent_sales(2)] == [(players[2], 300), (players[1], 200)]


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
        sell_chips(player=player, amount=1, key=str(number), cashier=None)
    client.force_login(player)
    client.get("/wallet/")  # a first visit is noted
    with django_assert_max_num_queries(10):
        assert len(client.get("/wallet/", {"page": "nonsense"}).context["page"]) == PAGE_SIZE
    assert [line.balance for line in client.get("/wallet/", {"page": 2}).context["page"]] == [2, 1]
