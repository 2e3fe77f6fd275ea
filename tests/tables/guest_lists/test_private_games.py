"""To a stranger, a private game does not exist."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import get_resolver, reverse
from django.utils import timezone
from websockets.exceptions import ConnectionClosed

from casino.core.errors import Refused
from casino.live import news
from casino.notifications.chat_apps.models import Post
from casino.players.actors import SYSTEM
from gameplay.realtime.protocol import Close
from harness.routes import patterns
from tables import guests
from tables.attendance.calls import call_for_players
from tables.guest_lists import services
from tables.schedule import reservations
from tables.seats import seating
from tables.services import change_table
from tables.tournaments.models import Structure
from tables.tournaments.services import entering, managing
from tests.support.factories import make_player, make_staff, make_table, make_tournament, seat_players
from tests.support.live_room import cookie_for
from tests.support.page_client import PageClient
from tests.support.playing import disputed_hand
from tests.support.pushes import make_group_chat
from tests.support.schedules import change_series, fresh, make_series, reserve, run_schedule_at, told
from tests.support.table_client import connect_to

SECRET = {"name": "Hush", "private": True}


def browser_of(player):
    (client := Client()).force_login(player)
    return client


def invite(game, player):
    services.invite(list_id=game.guest_list_id, player_ids=[player.pk], actor=SYSTEM)


def until_closed(socket):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            socket.recv(timeout=20)
    return closed.value.rcvd.code


@pytest.mark.django_db
def test_no_address_names_it_to_a_stranger_and_a_guest_finds_it():
    table = make_table(name="Hush")
    hand = disputed_hand(table, "Look")
    table = change_table(actor=SYSTEM, table_id=table.pk, private=True)
    tournament = make_tournament(**SECRET, starts_at=timezone.now() + timedelta(hours=2))
    game = make_series(SECRET).games.get()
    values = {"table_id": table.pk, "tournament_id": tournament.pk, "game_id": game.pk, "number": hand["number"]}
    stranger, tried = browser_of(make_player(chips=500)), 0
    for name, parameters in patterns(get_resolver()):
        path = reverse(name, kwargs={each: values.get(each, 1) for each in parameters}) if ":" not in name else "/"
        if {"table_id", "tournament_id", "game_id"} & set(parameters):
            assert (stranger.get(path).status_code, stranger.post(path).status_code) == (404, 404), name
            tried += 1
        elif not (page := stranger.get(path)).streaming:
            assert b"Hush" not in page.content, name
    assert tried > 25
    for row, listed_on in ((table, "lobby"), (tournament, "tournaments"), (game, "schedule")):
        invite(row, guest := make_player())
        assert told(guest) == ["You are invited to Hush, a private game."]
        for reader in (guest, make_staff("floor")):
            for page in (row.get_absolute_url(), reverse(listed_on)):
                assert "Hush" in browser_of(reader).get(page).text


@pytest.mark.django_db
def test_a_stranger_can_take_no_place_and_hears_no_news_of_it():
    table, tournament, game = make_table(**SECRET), make_tournament(**SECRET), make_series(SECRET).games.get()
    who = {"player_id": (pk := make_player(chips=900).pk)}
    for attempt in (
        lambda: seating.sit(table_id=table.pk, seat=1, amount=100, key="k", **who),
        lambda: entering.register(tournament_id=tournament.pk, key="k", **who),
        lambda: reservations.reserve(game_id=game.pk, **who),
    ):
        with pytest.raises(Refused, match="not on its guest list"):
            attempt()
    for name, source in news.SOURCES.items():
        for subject in (tournament.pk, game.pk) * source.has_subject:
            assert not news.find(f"{name}:{subject}").of([pk])[pk], name


@pytest.mark.django_db
def test_a_link_admits_until_a_guest_is_removed_who_keeps_only_their_own_hands():
    table = make_table(name="Hush")
    hand = disputed_hand(table, "Look")
    table = change_table(actor=SYSTEM, table_id=table.pk, private=True)
    link, guest = reverse("accept_guest_link", args=[table.guest_list.token]), make_player()
    assert browser_of(guest).post(link).url == table.get_absolute_url()
    order = {"list_id": table.guest_list_id, "actor": SYSTEM}
    assert services.remove(player_id=guest.pk, **order)
    assert [browser_of(guest).get(page).status_code for page in (link, table.get_absolute_url())] == [404, 404]
    seated = table.sittings.earliest("pk")
    with pytest.raises(Refused, match="has a seat"):
        services.remove(player_id=seated.player_id, **order)
    table.sittings.update(ended_at=timezone.now())
    services.remove(player_id=seated.player_id, **order)
    pages = [reverse("hand", args=[table.pk, hand["number"]]), table.get_absolute_url()]
    assert [browser_of(seated.player).get(page).status_code for page in pages] == [200, 404]


@pytest.mark.django_db
def test_a_series_gives_its_list_to_its_tables_and_tournaments_and_the_chats_hear_nothing():
    weekly = make_series({"name": "Hush"}, min_players=1)
    [player] = reserve(game := weekly.games.get(), 1)
    make_group_chat()
    change_series(weekly, {"private": True})
    for moment in (game.starts_at - timedelta(minutes=5), game.starts_at):
        run_schedule_at(moment)
    table = game.tables.get()
    assert guests.lists_of(player.pk) == (table.guest_list_id,) == (fresh(weekly).guest_list_id,)
    stranger = make_player()
    assert call_for_players(table_id=table.pk, caller=make_staff()) == 1
    assert told(stranger) == []

    setup = SECRET | {"name": "Hush Cup", "structure_id": Structure.objects.earliest("pk").pk}
    cup = make_series(setup, "tournament", closes=None)
    run_schedule_at(timezone.now())
    assert cup.games.get().tournament.guest_list == cup.guest_list is not None
    managing.cancel(actor=SYSTEM, tournament_id=make_tournament(**SECRET).pk)
    assert not Post.objects.exists()
    change_series(cup, {"private": False})
    assert cup.games.get().tournament.guest_list is None


def test_its_sockets_admit_only_guests_and_drop_whoever_stops_being_one(room):
    table, tournament, stranger = make_table(name="Hush"), make_tournament(name="Hush Cup"), make_player()
    [seated] = seat_players(table, [100])
    path = f"/ws/v1/tables/{table.pk}/"
    watching, playing = (connect_to(room.url, path, cookie_for(each)) for each in (stranger, seated))
    assert "Hush" in watching.recv(timeout=20)
    lobby = PageClient(room.url, stranger).until_shown("Hush")
    page = PageClient(room.url, stranger, tournament.get_absolute_url()).until_shown("Hush Cup")
    change_table(actor=SYSTEM, table_id=table.pk, private=True)
    managing.change(actor=SYSTEM, tournament_id=tournament.pk, private=True)
    assert until_closed(watching) == Close.NO_TABLE
    assert until_closed(page.socket) == Close.OUT_OF_DATE
    lobby.until(lambda: "Hush" not in lobby.html)
    with pytest.raises(ConnectionClosed):
        connect_to(room.url, path, cookie_for(stranger)).recv(timeout=20)
    while not re.search('"private":true', playing.recv(timeout=20)):
        pass
    invite(fresh(table), stranger)
    lobby.until_shown("Hush")
    assert "Hush" in connect_to(room.url, path, cookie_for(stranger)).recv(timeout=20)
