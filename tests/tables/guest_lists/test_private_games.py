"""To a stranger, a private game does not exist."""

import re
from datetime import time, timedelta

import pytest
from django.urls import get_resolver, reverse
from django.utils import timezone
from websockets.exceptions import ConnectionClosed

from casino.cashier.services.sales import sell_chips
from casino.core.errors import Invalid, Refused
from casino.live import news
from casino.notifications.chat_apps.models import Post
from casino.players.actors import SYSTEM
from casino.players.models import Player
from gameplay.realtime.protocol import Close
from gameplay.runtime import store
from harness.routes import patterns
from tables import guests
from tables.attendance.calls import call_for_players
from tables.attendance.models import Choice
from tables.attendance.selectors import Attendance
from tables.guest_lists import services
from tables.schedule.services import dates, reservations
from tables.seats import seating
from tables.services import change_table, close_table, reopen_table
from tables.tournaments.directing.chat_posts import in_room_time
from tables.tournaments.models import Structure
from tables.tournaments.services import entering, managing, registering
from tables.waitlist import services as waitlists
from tests.support.factories import make_club, make_player, make_staff, make_table, make_tournament, seat_players
from tests.support.live_room import cookie_for
from tests.support.page_client import PageClient
from tests.support.pages import browser_of
from tests.support.playing import disputed_hand
from tests.support.pushes import make_group_chat
from tests.support.schedules import change_series, fresh, games_of, make_series, reserve, run_schedule_at, told
from tests.support.table_client import connect_to

SECRET = {"name": "Hush", "private": True}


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


@pytest.mark.slow(on_both=True)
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


def running_date(**setup):
    """A weekly game whose table is open, with a player at it who had no reservation."""
    weekly = make_series({"name": "Hush", "min_buy_in": 100} | setup, min_players=0, weekdays=list(range(7)))
    run_schedule_at((game := games_of(weekly)[0]).starts_at)
    table, player = game.tables.get(), make_player(chips=100)
    if table.private:
        invite(table, player)
    seating.sit(table_id=table.pk, player_id=player.pk, seat=1, amount=100, key="k")
    return weekly, game, table, player


def statuses(player, *rows):
    return [browser_of(player).get(row.get_absolute_url()).status_code for row in rows]


@pytest.mark.django_db
def test_a_date_that_is_being_played_follows_its_series_into_and_out_of_private():
    (weekly, game, table, player), stranger = running_date(), make_player()
    [said] = change_series(weekly, {"private": True}).left_alone
    assert "has started, and is now private. Otherwise it plays on unchanged" in said
    assert (statuses(player, game, table), statuses(stranger, game, table)) == ([200, 200], [404, 404])
    assert store.load(table.pk).setup.private
    close_table(actor=SYSTEM, table_id=table.pk)
    with pytest.raises(Invalid, match="in its series"):
        change_table(actor=SYSTEM, table_id=table.pk, private=False)
    change_series(weekly, {"private": False})
    assert statuses(stranger, game, table) == [200, 200]


@pytest.mark.django_db
def test_a_private_table_that_is_reopened_is_not_shown_by_its_date():
    weekly, game, table, player = running_date(private=True)
    assert table.get_absolute_url() in browser_of(player).get(game.get_absolute_url()).text
    run_schedule_at(game.closes_at)
    change_series(weekly, {"private": False})
    reopen_table(actor=SYSTEM, table_id=table.pk)
    page = browser_of(make_player()).get(game.get_absolute_url()).text
    assert "Finished" in page
    assert table.get_absolute_url() not in page


@pytest.mark.django_db
def test_a_date_made_private_again_has_its_series_list_and_one_private_by_itself_is_in_no_chat():
    cup = make_series(SECRET | {"structure_id": Structure.objects.earliest("pk").pk}, "tournament", weekdays=[0, 1, 2])
    run_schedule_at(timezone.now())
    first, second = games_of(cup)[:2]
    for private in (False, True):
        tournament = dates.change_tournament(actor=SYSTEM, tournament_id=first.tournament_id, private=private)
    assert tournament.guest_list == cup.guest_list
    change_series(cup, {"private": False})
    make_group_chat()
    change_series(cup, {"name": "Open Cup"})
    [post] = Post.objects.all()
    assert post.link == second.tournament.get_absolute_url()
    assert in_room_time(first.starts_at) not in post.text


@pytest.mark.django_db
def test_one_who_said_maybe_while_it_was_public_hears_no_more_of_it():
    weekly, stranger = make_series(), make_player()
    reservations.answer(game_id=weekly.games.get().pk, player_id=stranger.pk, choice=Choice.MAYBE)
    change_series(weekly, SECRET, starts=time(20))
    assert told(stranger) == []
    assert Attendance(fresh(weekly).games.get()).maybe.total == 0


@pytest.mark.django_db
def test_a_former_guest_is_not_told_that_a_tournament_is_back_on():
    tournament = make_tournament(**SECRET, starts_at=timezone.now() + timedelta(hours=2))
    order = {"actor": SYSTEM, "tournament_id": tournament.pk}
    kept, removed = make_player(chips=110), make_player(chips=110)
    for player in (kept, removed):
        registering.register(**order, player=player, key="k")
    managing.cancel(**order)
    services.remove(list_id=tournament.guest_list_id, player_id=removed.pk, actor=SYSTEM)
    managing.reopen(**order)
    assert ["is back on" in told(player)[-1] for player in (kept, removed)] == [True, False]


@pytest.mark.django_db
def test_a_reservation_for_a_skipped_date_makes_a_guest_and_a_removal_ends_it():
    weekly = make_series({"name": "Hush"}, weekdays=list(range(7)))
    skipped, planned = games_of(weekly)[:2]
    [player] = reserve(skipped, 1)
    dates.skip(game_id=skipped.pk, actor=SYSTEM)
    change_series(weekly, {"private": True})
    reservations.reserve(game_id=planned.pk, player_id=player.pk)
    assert services.remove(list_id=fresh(weekly).guest_list_id, player_id=player.pk, actor=SYSTEM)
    dates.restore(game_id=skipped.pk, actor=SYSTEM)
    assert not player.reservations.exists()
    assert told(player)[-1] == "You are no longer a guest of Hush, so no seat is kept for you."


@pytest.mark.django_db
def test_a_removal_ends_a_place_in_line():
    table, waiting = make_table(seats=3), make_player(chips=100)
    seat_players(table, [100] * 3)
    waitlists.join(table_id=table.pk, player_id=waiting.pk)
    table = change_table(actor=SYSTEM, table_id=table.pk, private=True)
    assert services.remove(list_id=table.guest_list_id, player_id=waiting.pk, actor=SYSTEM)
    assert not table.waitlist_spots.exists()


@pytest.mark.django_db
def test_staff_who_take_a_place_keep_it_if_they_lose_their_role():
    host, table = make_club(), make_table(**SECRET)
    sell_chips(player=host, amount=100, key="k", actor=SYSTEM)
    seating.sit(table_id=table.pk, player_id=host.pk, seat=1, amount=100, key="k")
    Player.objects.filter(pk=host.pk).update(role="")
    assert statuses(host, table) == [200]


@pytest.mark.django_db
def test_the_list_of_a_game_that_is_no_longer_private_says_so_and_takes_nobody():
    table, host = make_table(**SECRET), browser_of(make_staff())
    pages = [table.guest_list.get_absolute_url(), reverse("accept_guest_link", args=[table.guest_list.token])]
    change_table(actor=SYSTEM, table_id=table.pk, private=False)
    assert all("No longer private" in host.get(page).text for page in pages)
    with pytest.raises(Refused, match="no longer private"):
        invite(table, make_player())


@pytest.mark.django_db
def test_the_host_can_reach_the_list_from_a_date_and_the_list_and_the_clocks_link_after_the_end():
    host, game, tournament = browser_of(make_staff()), make_series(SECRET).games.get(), make_tournament(**SECRET)
    page = host.get(game.get_absolute_url()).text
    assert game.series.guest_list.get_absolute_url() in page
    assert "leads_to" not in page
    managing.share_clock(actor=SYSTEM, tournament_id=tournament.pk, wanted=True)
    managing.cancel(actor=SYSTEM, tournament_id=tournament.pk)
    page = host.get(tournament.get_absolute_url()).text
    assert tournament.guest_list.get_absolute_url() in page
    assert f'href="{reverse("tournament_controls", args=[tournament.pk])}"' in page


@pytest.mark.django_db
def test_a_private_games_form_says_what_unchecking_shows():
    staff, warning = browser_of(make_staff()), "past hands to everyone"
    series = make_series(SECRET)
    for page in (
        reverse("edit_table", args=[make_table(**SECRET).pk]),
        reverse("edit_tournament", args=[make_tournament(private=True).pk]),
        reverse("edit_series", args=[series.pk]),
    ):
        assert warning in staff.get(page).text, page
    assert warning not in staff.get(reverse("edit_table", args=[make_table().pk])).text
