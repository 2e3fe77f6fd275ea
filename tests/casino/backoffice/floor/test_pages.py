import time

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from casino.auditlog.models import LogEntry
from casino.cashier.services import adjustments, cash_outs
from casino.clock import outages
from casino.clock.tick import Tick
from casino.notifications.models import Notice
from gameplay.runtime import store
from gameplay.runtime.services import call_dealer
from tables.models import Table
from tables.services import freeze_table
from tables.tournaments.directing import director
from tables.tournaments.models import Tournament
from tables.waitlist import services as waitlist
from tests.support.factories import make_player, make_staff, make_table, make_tournament, register_players, seat_players
from tests.support.pages import markup

pytestmark = pytest.mark.django_db

NEW = "/floor/tables/new/"


def submit(staff_client, path, **typed):
    """Sends the form back as it was shown, but for what is typed."""
    shown = {
        field.name: "" if field.value() is None else field.value() for field in staff_client.get(path).context["form"]
    }
    return staff_client.post(path, shown | typed, follow=True)


def act(staff_client, table, action, **fields):
    response = staff_client.post(f"/floor/tables/{table.pk}/{action}/", {"next": table.floor_url} | fields, follow=True)
    table.refresh_from_db()
    return response


def test_a_name_is_enough_to_open_a_table_once(staff_client):
    assert "Gardena is open" in submit(staff_client, NEW, name="Gardena").text
    assert "already open" in submit(staff_client, NEW, name="Gardena").text
    table = Table.objects.get()
    assert (table.ante, table.min_bet, table.max_buy_in, table.rake_basis_points) == (10, 10, 2000, 0)


def test_every_setting_is_saved_and_survives_an_edit(staff_client):
    numbers = {"seats": 8, "ante": 25, "min_bet": 50, "min_buy_in": 1000, "max_buy_in": 25000, "rake_cap": 75}
    numbers |= {"turn_seconds": 15, "time_bank_seconds": 0, "pause_seconds": 4}
    typed = {name: f"{number:,}" for name, number in numbers.items()}
    submit(staff_client, NEW, name="Gardena", game="declare", rake_basis_points="2.55%", **typed)
    assert "Nothing was changed" in submit(staff_client, f"/floor/tables/{Table.objects.get().pk}/settings/").text
    assert Table.objects.filter(game="declare", rake_basis_points=255, **numbers).exists()


def test_a_minimum_bet_of_one_ante_follows_the_ante(staff_client):
    submit(staff_client, f"/floor/tables/{make_table().pk}/settings/", ante="20")
    assert Table.objects.get().min_bet == 20


@pytest.mark.parametrize(
    ("field", "typed", "complaint"),
    [
        ("seats", {"seats": "9"}, "equal to 8"),
        ("ante", {"ante": "1.000"}, "whole number"),
        ("max_buy_in", {"max_buy_in": "9" * 15}, "less than or equal"),
        ("max_buy_in", {"max_buy_in": "300"}, "below the minimum"),
        ("rake_cap", {"rake_basis_points": "5", "rake_cap": ""}, "needs a cap"),
        ("rake_basis_points", {"rake_basis_points": "25", "rake_cap": "10"}, "at most 20%"),
        ("game", {"game": "holdem"}, "valid choice"),
    ],
)
def test_a_bad_setting_is_named(staff_client, field, typed, complaint):
    response = submit(staff_client, NEW, name="Gardena", **typed)
    assert list(response.context["form"].errors) == [field]
    assert complaint in response.text
    assert not Table.objects.exists()


@pytest.mark.parametrize(("ante", "asked"), [("20", True), ("5", False)])
def test_staff_are_told_who_must_accept_new_terms(staff_client, ante, asked):
    table = make_table()
    seat_players(table, [100] * 2)
    page = submit(staff_client, f"/floor/tables/{table.pk}/settings/", ante=ante).text
    assert "is saved" in page
    assert ("2 seated players will sit out until they accept" in page) is asked


def test_an_occupied_seat_cannot_be_removed(staff_client):
    table = make_table()
    seat_players(table, [100] * 4)
    assert "Seat 4 is taken" in submit(staff_client, f"/floor/tables/{table.pk}/settings/", seats="3").text


def test_a_new_ante_is_logged_with_both_values_and_the_reason(staff_client, staff):
    submit(staff_client, f"/floor/tables/{make_table(min_bet=50).pk}/settings/", ante="20", why="The table asked")
    entry = LogEntry.objects.get()
    assert (entry.actor, entry.before, entry.after, entry.why) == (staff, {"ante": 10}, {"ante": 20}, "The table asked")


def test_close_and_reopen(staff_client):
    table = make_table(name="Gardena")
    assert "Reopen" in act(staff_client, table, "close").text
    assert table.status == "closed"
    assert [len(staff_client.get(f"/floor/?show={show}").context["page"]) for show in ("", "closed")] == [0, 1]
    act(staff_client, table, "reopen")
    assert table.status == "open"
    assert act(staff_client, table, "explode").status_code == 404


@pytest.mark.parametrize("elsewhere", ["https://elsewhere.example/", "//elsewhere.example/", "lobby", ""])
def test_an_order_returns_only_to_a_page_of_this_room(staff_client, elsewhere):
    assert staff_client.post(f"/floor/tables/{make_table().pk}/pause/", {"next": elsewhere})["Location"] == "/floor/"


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({}, "incomplete"),
        ({"subject": "9" * 30}, "Nothing was done"),
        ({"subject": 1, "why": "x" * 301}, "at most 300"),
    ],
)
def test_a_faulty_order_does_nothing(staff_client, fields, complaint):
    assert complaint in act(staff_client, make_table(), "void", **fields).text
    assert not LogEntry.objects.exists()


def test_a_frozen_table_comes_first_and_alerts_only_staff(staff_client, staff, client):
    make_table(name="Alameda")
    table, player = make_table(name="Zenith"), make_player()
    make_staff("cashier")
    for _ in range(2):
        freeze_table(table_id=table.pk, reason="The pot is short.")
    assert list(Notice.objects.values_list("player", "link")) == [(staff.pk, table.floor_url)]
    floor = staff_client.get("/floor/")
    assert floor.context["page"][0] == table
    assert "The pot is short." in floor.text
    for path in ("/", "/wallet/", "/cashier/", "/accounts/"):
        assert "1 table is frozen" in staff_client.get(path).text
    client.force_login(player)
    assert "frozen" not in client.get("/").text
    assert "Resume it or void" in act(staff_client, table, "reopen").text
    assert "Play has stopped" in act(staff_client, table, "close").text
    assert "is frozen" not in act(staff_client, table, "thaw").text
    assert table.status == "closed"


def test_the_void_button_names_its_hand_and_the_page_holds_no_card(staff_client):
    table = make_table(pause_seconds=0)
    seat_players(table, [100] * 3)
    call_dealer(table.pk)
    call_dealer(table.pk, lambda dealer: dealer.run_clock(Tick(time.time() + 1)))
    page = staff_client.get(table.floor_url)
    assert "Void hand 1" in page.text
    assert "cards" not in page.context["hand"]
    assert "Hand 2 is not being played" in act(staff_client, table, "void", subject=2).text
    assert store.load(table.pk).hand
    assert "No hand is being played" in act(staff_client, table, "void", subject=1).text


def test_a_table_that_cannot_be_read_can_still_be_voided(staff_client):
    table = make_table()
    freeze_table(table_id=table.pk, reason="Its state cannot be read.")
    Table.objects.update(state=b"\xc1")
    assert "Void hand 1" in staff_client.get(table.floor_url).text
    act(staff_client, table, "void", subject=1)
    assert table.status == "open"


def test_removing_from_a_tournament_table_removes_from_the_tournament(staff_client):
    tournament = make_tournament()
    player, *_ = register_players(tournament, 3)
    director.direct(tournament.pk, Tick(time.time()))
    table = Table.objects.get()
    assert f'data-subject="{player.pk}" data-ask="Remove' in markup(staff_client.get(table.floor_url))
    act(staff_client, table, "remove", subject=player.pk)
    assert tournament.entries.get(removed=True).player == player
    assert "runs its own tables" in act(staff_client, table, "pause").text


def test_the_screen_tells_of_a_stopped_clock_and_what_has_stalled(staff_client):
    make_table(name="Alameda")
    late, tournament, faulty = make_table(name="Zenith"), make_tournament(), make_tournament()
    assert "Stopped" in staff_client.get("/floor/").text
    outages.count([])
    text = staff_client.get("/floor/").text
    assert "Running" in text and ">stalled<" not in text
    Table.objects.filter(pk=late.pk).update(due_at=time.time() - 20)
    Tournament.objects.filter(pk=tournament.pk).update(due_at=time.time() - 20)
    Tournament.objects.filter(pk=faulty.pk).update(stop_reason="A chip is missing.")
    floor = staff_client.get("/floor/")
    assert floor.context["page"][0] == late
    assert floor.text.count(">stalled<") == 2 and "A chip is missing." in floor.text
    assert "has stalled" in staff_client.get(late.floor_url).text


def test_the_search_finds_a_players_table(staff_client):
    table = make_table()
    make_table()
    [player] = seat_players(table, [100])
    assert list(staff_client.get("/floor/", {"q": player.username.upper()}).context["page"]) == [table]


def fill_the_room():
    table = make_table(seats=3)
    player, *_ = seat_players(table, [100] * 3, wallet=50)
    waitlist.join(table_id=table.pk, player_id=make_player(chips=100).pk)
    register_players(make_tournament(), 2)
    cash_outs.request(player=player, amount=10, key="k")
    adjustments.promote(player=player, amount=5000, reason="A prize", key=f"{table.pk}", actor=make_staff("cashier"))


def test_the_screen_takes_the_same_queries_however_busy_the_room(staff_client):
    counts = []
    for more in (1, 3):
        for _ in range(more):
            fill_the_room()
        staff_client.get("/floor/")
        with CaptureQueriesContext(connection) as queries:
            floor = staff_client.get("/floor/")
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert '"state"' not in str(queries.captured_queries) and "playedhand" not in str(queries.captured_queries)
    assert floor.context["count"] == {
        "tables": 4,
        "paused": 0,
        "frozen": 0,
        "stalled": 0,
        "players": 12,
        "bots": 0,
        "waiting": 4,
    }
    assert [(each.waiting, each.title) for each in floor.context["queues"]] == [(4, "Approvals"), (4, "Cash-outs")]


def test_the_floor_sees_cash_outs_waiting_but_is_not_sent_to_the_cage(client):
    fill_the_room()
    client.force_login(make_staff("floor"))
    assert [each.url for each in client.get("/floor/").context["queues"]] == ["/approvals/", ""]
