import re
from datetime import timedelta

import pytest

from casino.clock import room_time
from casino.core.http.paging import PAGE_SIZE
from casino.players.actors import SYSTEM
from casino.players.models import Player
from tables.models import Table
from tables.seats.seating import sit
from tables.services import close_table, freeze_table
from tests.support.factories import make_player, make_staff, make_table, seat_players
from tests.support.queries import statements
from tests.support.schedules import make_series

pytestmark = pytest.mark.django_db

HTMX = {"hx-request": "true"}


def names(client, **filters):
    return [table.name for table in client.get("/", filters).context["page"]]


def test_a_table_shows_its_stakes_and_its_company(client):
    table = make_table(game="declare", ante=25, max_buy_in=5000, rake_basis_points=250, rake_cap=30)
    me, bot = seat_players(table, [1234, 500], wallet=7000)
    Player.objects.filter(pk=bot.pk).update(is_bot=True)
    client.force_login(me)
    page = client.get("/").text
    for words in ("High/Low with Declare", ">25<", "5,000", "2.5% up to 30", "2 of 6", "Your seats", "1,234", "7,000"):
        assert words in page
    assert f'{bot} <b class="tag">bot</b>' in page
    assert page.count(">bot<") == 1


def test_filters(client):
    seat_players(make_table(name="Full", seats=3, ante=20), [100] * 3)
    make_table(name="Empty", game="declare")
    close_table(actor=SYSTEM, table_id=make_table(name="Closed").pk)
    client.force_login(make_player())
    assert names(client) == ["Empty", "Full"]
    assert names(client, game="california") == names(client, q="ful") == ["Full"]
    assert names(client, free="on") == ["Empty"]
    assert "filter was ignored" in client.get("/", {"game": "holdem"}).text


def test_a_seat_at_a_frozen_table_is_still_found(client):
    table = make_table()
    client.force_login(*seat_players(table, [100]))
    freeze_table(table_id=table.pk, reason="")
    assert names(client) == []
    assert table.get_absolute_url() in client.get("/").text


@pytest.mark.parametrize("path", ["/", "/floor/"])
def test_a_thousand_tables_take_the_queries_of_one_and_load_no_cards(client, path):
    def queries():
        with statements() as captured:
            shown = len(client.get(path).context["page"])
        assert not any(re.search(r"\bstate\b", sql) for sql in captured)
        return len(captured), shown

    me = make_staff("floor", chips=100)
    sit(table_id=make_table().pk, player_id=me.pk, seat=1, amount=100, key="first")
    client.force_login(me)
    client.get(path)  # a first visit is noted
    for_one, _ = queries()
    for _ in range(3):
        seat_players(make_table(), [100] * 3)
    Table.objects.bulk_create(Table(name=f"Table {number}", min_bet=10) for number in range(1000))
    assert queries() == (for_one, PAGE_SIZE)


def test_a_filter_brings_only_the_list(client):
    make_table(name="Gardena")
    client.force_login(make_player())
    page = client.get("/", {"q": "gar"}, headers=HTMX).text
    assert "Gardena" in page and "data-feed" in page
    assert "<html" not in page and "<form" not in page


def test_a_signed_out_filter_reloads_its_page(client):
    response = client.get("/", headers=HTMX)
    assert (response["HX-Refresh"], response.text) == ("true", "")


def test_a_game_that_is_due_and_has_yet_to_open_is_still_coming_up(client):
    make_series({"name": "Late Start"}).games.update(starts_at=room_time.now() - timedelta(seconds=30))
    client.force_login(make_player())
    assert "Late Start" in client.get("/").text


def test_a_player_on_a_break_is_not_told_how_to_get_chips(client):
    for break_until in (None, room_time.now() + timedelta(days=1)):
        client.force_login(make_player(break_until=break_until))
        assert ("You can get chips" in client.get("/").text) is (break_until is None)
