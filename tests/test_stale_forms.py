"""Every form that edits something stored, open in two tabs."""

import re
from datetime import timedelta

import pytest
from django.contrib.messages import get_messages
from django.urls import reverse
from django.utils.html import strip_tags

from casino.clock import room_time
from casino.players.models import Player
from casino.room.models import Room
from harness.buttons import Page
from tables.tournaments.models import Structure
from tests.support.factories import make_player, make_staff, make_table, make_tournament, seat_players
from tests.support.forms import Tab
from tests.support.playing import folding, play
from tests.support.pushes import make_group_chat
from tests.tables.tournaments.event import Event


def table_page():
    return reverse("edit_table", args=[make_table().pk])


def tournament_page(**settings):
    return reverse("edit_tournament", args=[make_tournament(**settings).pk])


def tomorrows_tournament():
    return tournament_page(starts_at=room_time.now() + timedelta(days=1))


def structure_page():
    rows = [[10, 20, 600, 0], [20, 40, 600, 300]]
    return reverse("edit_structure", args=[Structure.objects.create(name="Mine", rows=rows).pk])


def named(name):
    return lambda: reverse(name)


def table_admin():
    return reverse("admin:tables_table_change", args=[make_table().pk])


# The page, a field with two new values, and another field with one.
PAGES = {
    "table": (table_page, "turn_seconds", ["21"], ["22"], "name", ["Window"]),
    "table in the admin": (table_admin, "turn_seconds", ["21"], ["22"], "name", ["Window"]),
    "tournament": (tomorrows_tournament, "starts_at", ["03:17"], ["04:19"], "name", ["Big Cup"]),
    "sit-and-go": (tournament_page, "guarantee", ["5,000"], ["6,000"], "name", ["Big Cup"]),
    "structure": (structure_page, "ante", ["5", "15"], ["6", "16"], "name", ["Slower"]),
    "room": (named("room_settings"), "signup", ["open"], ["approval"], "name", ["The Cellar"]),
    "room in the admin": (lambda: "/admin/room/room/1/change/", "currency", ["EUR"], ["GBP"], "name", ["Cellar"]),
    "chart of accounts": (named("export_accounts"), "cage_code", ["77"], ["78"], "tax_rate", ["None"]),
    "own details": (named("own_details"), "name", ["Ann A"], ["Ann B"], "time_zone", ["Europe/Paris"]),
    "player": (lambda: reverse("player", args=[make_player().pk]), "email", ["a@b.org"], ["c@b.org"], "name", ["Al"]),
    "group chat": (lambda: make_group_chat().get_absolute_url(), "name", ["A"], ["B"], "news", ["soon"]),
    "limits": (named("limits"), "daily", ["100"], ["50"], "weekly", ["900"]),
}
every_page = pytest.mark.parametrize(("page", "field", "first", "second", "other", "typed"), PAGES.values(), ids=PAGES)


@pytest.fixture(autouse=True)
def _manager(client, db):
    client.force_login(make_staff())


def conflict(response):
    found = re.search(r'<div class="notice conflict".*?</div>', response.text, re.DOTALL)
    return " ".join(strip_tags(found[0]).split())


@every_page
def test_a_change_made_elsewhere_is_shown_and_survives_the_next_save(client, page, field, first, second, other, typed):
    url = page()
    one, two = Tab(client, url, field), Tab(client, url, field)
    untouched = two.inputs[other]
    assert one.save(**{field: first}).status_code == 302

    assert "is now" in conflict(two.save(**{other: typed}))
    assert Tab(client, url, field).inputs[other] == untouched
    assert (two.inputs[field], two.inputs[other]) == (first, typed)

    assert two.save().status_code == 302
    stored = Tab(client, url, field).inputs
    assert (stored[field], stored[other]) == (first, typed)


@every_page
def test_a_field_changed_in_both_is_replaced_only_after_a_warning(client, page, field, first, second, other, typed):
    url = page()
    one, two = Tab(client, url, field), Tab(client, url, field)
    one.save(**{field: first})
    assert "Saving replaces that with your" in conflict(two.save(**{field: second}))
    assert Tab(client, url, field).inputs[field] == first
    two.save()
    assert Tab(client, url, field).inputs[field] == second


@every_page
def test_sending_twice_is_no_conflict(client, page, field, first, second, other, typed):
    tab = Tab(client, page(), field)
    assert [tab.save(**{field: first, other: typed}).status_code for _ in range(2)] == [302, 302]


@pytest.mark.parametrize(
    ("page", "typed"),
    [
        (table_page, {"ante": "4", "min_bet": "4", "rake_cap": "", "name": " Spaced "}),
        (lambda: tournament_page(guarantee=500), {"guarantee": "0", "shares": "60% 40%", "buy_in": "1000"}),
        (structure_page, {"ante": ["5", "15"], "min_bet": ["", ""], "seconds": ["2,5", "10.0"]}),
        (named("room_settings"), {"currency": "eur", "chip_value": "2", "two_person": []}),
    ],
)
def test_nor_when_the_page_would_spell_it_another_way(client, page, typed):
    tab = Tab(client, page(), next(iter(typed)))
    assert [tab.save(**typed).status_code for _ in range(2)] == [302, 302]


def test_the_conflict_is_worded_as_the_form_is(client):
    one, two = (Tab(client, reverse("room_settings"), "name") for _ in range(2))
    one.save(signup="open", two_person=[], approval_threshold="2500", name="<b>Ours")
    said = conflict(two.save(approval_threshold="3000"))
    assert "Who may join: was By invitation only, is now Anyone, at once." in said
    assert "Two-person rules: was on, is now off." in said
    assert "Approval threshold: was 1,000, is now 2,500. Saving replaces that with your 3,000." in said
    assert "is now &lt;b&gt;Ours" in said
    assert "two_person" not in two.inputs


def test_a_mistyped_value_does_not_hide_a_conflict(client):
    url = table_page()
    one, two = Tab(client, url, "ante"), Tab(client, url, "ante")
    one.save(name="Window")
    assert "is now Window" in conflict(two.save(turn_seconds="soon"))
    assert two.inputs["turn_seconds"] == ["soon"]
    two.save(turn_seconds=25)
    assert Tab(client, url, "ante").inputs["name"] == ["Window"]


def test_play_at_the_table_is_no_conflict(client):
    table = make_table()
    tab = Tab(client, reverse("edit_table", args=[table.pk]), "ante")
    seat_players(table, [1000] * 3)
    play(table, folding)
    assert tab.save(name="Window").status_code == 302


def test_the_passing_hour_is_no_conflict_for_a_sit_and_go(client, monkeypatch):
    tab, later = Tab(client, tournament_page(), "name"), room_time.now() + timedelta(hours=1)
    monkeypatch.setattr(room_time, "now", lambda: later)
    assert tab.save(name="Quick").status_code == 302


@pytest.mark.parametrize("version", ["", "[]", '{"name": 1}'])
def test_a_damaged_version_saves_nothing(client, version):
    tab = Tab(client, table_page(), "ante")
    assert "The form was incomplete" in tab.save(**{"version-TableForm": version}).text


def test_setting_the_time_left_does_not_take_a_tournament_back_a_level(client, monkeypatch):
    event = Event(monkeypatch, 3).start()
    tab = Tab(client, reverse("tournament_controls", args=[event.id]), "seconds_left")
    event.wait(30)
    assert tab.save(seconds_left="1:00").status_code == 302

    event.wait(0).wait(61)
    assert strip_tags(tab.save(seconds_left="7:00").text).count("Level: was 1, is now 2.") == 1
    assert tab.save().status_code == 302
    stored = Tab(client, tab.url, "seconds_left").inputs
    assert (stored["level"], stored["seconds_left"]) == (["2"], ["7:00"])


def test_a_page_opened_in_a_club_does_not_switch_on_rules_that_it_hid(client):
    Room.change(kind=Room.Kind.CLUB, two_person=False)
    one, two = (Tab(client, reverse("room_settings"), "name") for _ in range(2))
    one.save(kind=Room.Kind.STAFFED, two_person=[])
    assert "is now" in conflict(two.save(name="The Cellar"))
    two.save()
    assert Room.objects.values_list("name", "kind", "two_person").get() == ("The Cellar", Room.Kind.STAFFED, False)


@pytest.mark.parametrize(
    ("shown", "now", "action"),
    [("pending", "active", "close"), ("suspended", "active", "close"), ("suspended", "barred", "status")],
    ids=["decline", "close", "reinstate"],
)
def test_an_old_page_does_not_act_on_a_player_whose_status_has_changed(client, shown, now, action):
    player = make_player("Ann", status=shown)
    url = reverse("player", args=[player.pk])
    button = next(each for each in Page(url, client.get(url).text).buttons() if each.name == f"player_action {action}")
    Player.objects.filter(pk=player.pk).update(status=now)
    response = client.post(button.address, button.inputs | {"why": "It is time."})
    assert [str(each) for each in get_messages(response.wsgi_request)] == [f"Ann is now {now}, so nothing was changed."]
    assert Player.objects.get(pk=player.pk).status == now


@pytest.mark.parametrize(
    "page", [named("markers"), lambda: reverse("marker", args=[make_player().pk])], ids=["everyone's", "one player's"]
)
def test_a_credit_limit_is_replaced_only_after_a_warning(client, page):
    Room.change(kind=Room.Kind.CLUB, two_person=False)
    url, field = page(), "version-LimitForm"
    one, two = Tab(client, url, field), Tab(client, url, field)
    assert one.save(action="limit", chips=300).status_code == 302
    assert "is now 300. Saving replaces that with your 500." in conflict(two.save(action="limit", chips=500))
    assert two.save(action="limit").status_code == 302
    assert Tab(client, url, field).inputs["chips"] == ["500"]
