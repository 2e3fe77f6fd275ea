"""News and feeds over real sockets."""

import pytest
from websockets.exceptions import ConnectionClosed

from casino.core.http.server import static_files
from casino.live.feeds import FEEDS, Address
from casino.membership.administration import set_role
from casino.notifications.models import Notice
from casino.players.actors import SYSTEM
from casino.players.models import Player
from casino.players.sessions import end_all
from gameplay.realtime.protocol import Close
from tables.attendance.models import Choice
from tables.models import Table
from tables.schedule.services import reservations
from tables.services import change_table
from tables.tournaments.services import entering
from tests.support.factories import make_player, make_staff, make_table, make_tournament, register_players, seat_players
from tests.support.page_client import PageClient
from tests.support.schedules import games_of, make_series, reserve


@pytest.fixture
def page(room):
    clients = []

    def page(*args, **overrides):
        clients.append(PageClient(room.url, *args, **overrides))
        return clients[-1]

    yield page
    for client in clients:
        client.socket.close()


def close_code(client):
    with pytest.raises(ConnectionClosed) as closed:
        client.until(lambda: False)
    return closed.value.rcvd.code


def test_what_no_message_told_of_is_found_in_the_database(page):
    table, ann = make_table(name="Before"), make_player()
    client = page(ann).until_shown("Before")
    Table.objects.filter(pk=table.pk).update(name="After")
    Notice.objects.create(player=ann, text="Hello", key="k")
    client.until_shown("After").until(lambda: client.news["unread"] == 1)


def test_a_hidden_tab_gets_only_news_and_catches_up_when_shown(page):
    table, ann = make_table(name="Before"), make_player()
    hidden, shown = page(ann, feeds=[]), page(ann).until_shown("Before")
    Table.objects.filter(pk=table.pk).update(name="After")
    shown.until_shown("After")
    Notice.objects.create(player=ann, text="Hello", key="k")
    assert hidden.until(lambda: hidden.news.get("unread") == 1).html == ""
    hidden.watch()
    hidden.until_shown("After")


def test_the_floor_stops_when_the_role_is_lost_or_the_session_ends(page):
    table, demoted, gone = make_table(name="Gardena"), make_staff("floor"), make_staff("floor")
    first, second = page(demoted, "/floor/").until_shown("Gardena"), page(gone, table.floor_url).until_shown("Gardena")
    set_role(player_id=demoted.pk, role="", actor=make_staff())
    end_all(gone.pk)
    assert close_code(first) in (Close.OUT_OF_DATE, Close.SIGNED_OUT)
    assert close_code(second) == Close.SIGNED_OUT


def test_a_staff_page_s_address_is_no_use_to_a_player(page):
    feeds = page(make_staff(), "/floor/").asked["feeds"]
    for player, code in ((make_player(), Close.OUT_OF_DATE), (None, Close.SIGNED_OUT)):
        client = page(player, feeds=feeds)
        assert (close_code(client), client.html) == (code, "")
    assert close_code(page(make_staff(), feeds=[feeds[0][:-1]])) == Close.OUT_OF_DATE


@pytest.mark.parametrize("name", ["nothing", "unread:1", "own_entry", "own_entry:0", "own_entry:" + "9" * 30])
def test_unknown_news_is_refused(page, name):
    client = page(make_player(), "/wallet/", news=[name])
    client.until(lambda: "There is no news called" in "".join(client.heard))


def test_a_tournament_s_lobby_is_shared_and_each_entry_is_its_owner_s(page):
    tournament, late = make_tournament(max_entries=9), make_player(chips=500)
    [early] = register_players(tournament, 1)
    clients = [page(each, tournament.get_absolute_url()).until_shown(early.username) for each in (early, late)]
    own = f"own_entry:{tournament.pk}"
    assert [client.news[own]["state"] for client in clients] == ["waiting", ""]
    entering.register(tournament_id=tournament.pk, player_id=late.pk, key="k")
    for client in clients:
        client.until_shown(late.username).until(lambda client=client: client.news[own]["state"] == "waiting")
    assert clients[0].asked["feeds"] == clients[1].asked["feeds"]
    assert "Unregister" in "".join(clients[1].heard) and "Unregister" not in clients[1].html


def test_a_game_s_page_follows_its_reader_s_reservation(page):
    [game] = games_of(make_series())
    [ann] = reserve(game, 1)
    client = page(ann, game.get_absolute_url()).until_shown("Needs 2 more players")
    reservations.answer(game_id=game.pk, player_id=ann.pk, choice=Choice.MAYBE)
    client.until_shown("Maybe · 1").until_shown("Needs 3 players")


def test_a_page_from_another_release_is_out_of_date(page, monkeypatch):
    ann = make_player()
    with monkeypatch.context() as patch:
        patch.setattr(static_files, "version", lambda: "0" * 12)
        old = Address(FEEDS["lobby"], "", 0).sign()
    current = page(ann, feeds=[Address(FEEDS["lobby"], "", 0).sign()])
    current.until(lambda: current.html)
    assert close_code(page(ann, feeds=[old])) == Close.OUT_OF_DATE


def test_a_socket_watches_few_subjects(page):
    client = page(make_player(), "/wallet/", news=[f"own_entry:{pk}" for pk in range(1, 6)])
    client.until(lambda: "more news than one page" in "".join(client.heard))


def test_the_floor_says_when_a_hand_is_on_earlier_terms(page):
    table = make_table(pause_seconds=0, turn_seconds=120)
    seat_players(table, [500] * 3)
    client = page(make_staff(), table.floor_url).until_shown("in the pot")
    assert "earlier terms" not in client.html
    change_table(table_id=table.pk, actor=SYSTEM, ante=5)
    client.until_shown("earlier terms")


def test_each_page_is_kept_in_the_formats_that_it_was_written_in(page):
    table = make_table(name="Lisbon", ante=1000, min_bet=1000, min_buy_in=20000, max_buy_in=40000)
    readers = {group: make_player(chips=2500, locale=locale) for group, locale in [(".", "de_DE"), (",", "en_US")]}
    clients = {group: page(player).until_shown("Lisbon") for group, player in readers.items()}
    Player.objects.update(locale="fr_FR")  # as if in another tab
    Table.objects.filter(pk=table.pk).update(name="Vienna")
    for group, client in clients.items():
        assert f"ante 1{group}000" in client.until_shown("Vienna").html
        assert f"2{group}500" in "".join(each for each in client.heard if "wallet_balance" in each)
