from uuid import uuid4

import pytest
from django.contrib.auth import get_user
from django.test import Client

from casino.auditlog.models import LogEntry
from casino.notifications.models import Notice
from casino.offboarding.unseating import unseat_restricted_players
from casino.players.models import Player
from casino.room.models import Room
from tests.support.factories import PASSWORD, make_player, make_staff, make_table, seat_players
from tests.support.forms import Tab
from tests.support.pages import markup

pytestmark = pytest.mark.django_db


def browser(player):
    client = Client()
    client.force_login(player)
    return client


def do(client, player, action, **data):
    response = client.post(f"/players/{player.pk}/do/{action}/", data, follow=True)
    player.refresh_from_db()
    return response


def test_the_list_finds_by_username_name_email_and_status(staff_client):
    ace, waiting = make_player("Ace", email="one@example.org"), make_player("Zed", status="pending")
    closed = make_player(status="closed")
    do(staff_client, ace, "details", name="Ann Other", email=ace.email)

    def found(**terms):
        return list(staff_client.get("/players/", terms).context["page"])

    assert found(q="aC") == found(q="other") == found(q="one@") == [ace]
    assert found()[0] == ace and not {closed, waiting} & set(found())
    assert staff_client.get("/players/").context["waiting"] == found(q="e")[:1] == [waiting]
    assert found(status="closed") == [closed]


@pytest.mark.parametrize(
    ("role", "target", "status", "allowed"),
    [
        ("floor", {}, "suspended", True),
        ("floor", {"status": "suspended"}, "active", True),
        ("floor", {}, "barred", False),
        ("floor", {"status": "barred"}, "active", False),
        ("floor", {"role": "cashier"}, "suspended", False),
        ("cashier", {}, "suspended", False),
        ("manager", {"role": "manager"}, "barred", True),
        ("manager", {"status": "barred"}, "active", True),
        ("manager", {}, "closed", False),
        ("manager", {"status": "closed"}, "active", False),
    ],
)
def test_who_may_change_whose_status(role, target, status, allowed):
    player = make_player(**target)
    do(browser(make_staff(role)), player, "status", status=status, why="Because")
    assert (player.status == status) == allowed
    assert (
        list(LogEntry.objects.filter(player=player).values_list("after", "remark__text"))
        == [({"status": status}, "Because")] * allowed
    )


def test_a_suspension_needs_a_reason_and_somebody_else(staff_client, staff):
    assert "Give a reason" in do(staff_client, make_player(), "status", status="suspended").text
    assert do(staff_client, staff, "status", status="suspended", why="Tired").status_code == 403
    assert not Player.objects.filter(status="suspended").exists()


def test_the_clock_stands_up_whoever_slipped_through():
    barred, other = seat_players(make_table(), [100, 100])
    Player.objects.filter(pk=barred.pk).update(status="barred")
    unseat_restricted_players()
    assert [each.sittings.get().status for each in (barred, other)] == ["leaving", "playing"]


@pytest.mark.parametrize("approved", [True, False])
def test_a_sign_up_waits_for_approval(client, approved):
    Room.change(signup="approval")
    floor = browser(make_staff("floor"))
    form = {"name": "Ann Other", "username": "Ann", "password1": PASSWORD, "password2": PASSWORD}
    assert "on the list" in client.post("/accounts/signup/", form, follow=True).text
    credentials = {"login": "Ann", "password": PASSWORD}
    assert "on the list" in client.post("/accounts/login/", credentials, follow=True).text
    assert get_user(client).is_anonymous
    assert "Approve those ticked" in floor.get("/players/").text
    assert "Approve those ticked" not in browser(make_staff("cashier")).get("/players/").text
    unread = Notice.objects.filter(text__endswith="asks to join.", read_at=None)
    assert unread.count() == 1
    do(floor, Player.objects.get(name="Ann Other"), "status" if approved else "close", status="active")
    assert not unread.exists()
    client.post("/accounts/login/", credentials)
    assert get_user(client).is_authenticated == approved


def test_a_cashier_checks_id_and_writes_a_note_once():
    cashier, player = make_staff("cashier"), make_player()
    staff_client, key = browser(cashier), uuid4()
    for _ in range(2):
        do(staff_client, player, "check-id")
        page = do(staff_client, player, "note", text="<i>Prefers</i> seat 3", key=key)
    assert page.text.count("&lt;i&gt;Prefers") == 1 and player.id_checked_at
    assert LogEntry.objects.filter(player=player).count() == 2
    longest = "\r\n".join(["x" * 199] * 10) + "x"  # 2,000 characters as typed, from the same old form
    assert "The note is saved" in do(staff_client, player, "note", text=longest, key=key).text
    assert "Somebody else" in do(staff_client, cashier, "check-id").text
    browser(player).post("/accounts/details/", {"name": "Someone Else"})
    assert not Player.objects.get(pk=player.pk).id_checked_at


def test_bad_details_are_kept_on_the_page(staff_client):
    player = make_player()
    page = do(staff_client, player, "details", name="Ann Other", email="not an address")
    assert "valid email" in page.text and 'value="Ann Other"' in page.text and not player.name


def test_a_player_sets_limits_and_takes_a_break():
    (player,) = seat_players(make_table(), [100])
    phone = browser(player)
    assert "whole number" in phone.post("/accounts/limits/", {"daily": "1.5k", "weekly": "5"}).text
    assert not player.limits.exists()
    phone.post("/accounts/limits/", {"daily": "1,500"})
    page = markup(phone.post("/accounts/limits/", {"daily": "2000"}, follow=True))
    assert "100 of 1,500" in page and "It rises to 2,000" in page
    assert "Choose for how long" in phone.post("/accounts/limits/away/", {"days": -1}, follow=True).text
    assert "on a break until" in phone.post("/accounts/limits/away/", {"days": 7}, follow=True).text
    assert player.sittings.get().status == "leaving"


@pytest.mark.parametrize(
    ("role", "target", "fields"),
    [
        ("cashier", "", ["name"]),
        ("floor", "", ["name", "email"]),
        ("cashier", "manager", []),
        ("floor", "cashier", []),
        ("auditor", "", []),
        ("manager", "manager", ["name", "email"]),
    ],
)
def test_who_may_change_whose_details(role, target, fields):
    staff_client, player = browser(make_staff(role)), make_player(role=target, email="ann@example.org")
    page = staff_client.get(f"/players/{player.pk}/").text
    for field, value in {"name": "Ann Other", "email": "mine@example.org"}.items():
        allowed = field in fields
        assert (f'id="id_{field}"' in page) == allowed
        assert do(staff_client, player, "details", **{field: value}).status_code == (200 if allowed else 403)
        assert (getattr(player, field) == value) == allowed
    assert player.email and bool(player.name) == ("name" in fields)  # a field that is not sent is kept


@pytest.mark.parametrize("by_staff", [True, False])
def test_an_old_page_does_not_bring_back_a_corrected_address(staff_client, by_staff):
    player = make_player(email="wrong@example.org")
    client, path = (staff_client, f"/players/{player.pk}/") if by_staff else (browser(player), "/accounts/details/")
    old = Tab(client, path, "email")
    do(staff_client, player, "details", email="right@example.org")
    assert "is now <b>right@example.org" in old.save(name="Ann Other").text
    old.save()
    player.refresh_from_db()
    assert (player.name, player.email) == ("Ann Other", "right@example.org")


def test_an_id_check_vouches_for_one_name(staff_client):
    player = make_player()
    do(staff_client, player, "details", name="Ann Other")
    do(staff_client, player, "check-id", name="Ann Other")
    do(staff_client, player, "details", name="Ann Other", email="ann@example.org")
    assert player.id_checked_at
    assert "must be checked again" in do(staff_client, player, "details", name="Bo Other").text
    assert not player.id_checked_at
    assert "name has changed" in do(staff_client, player, "check-id", name="Ann Other").text
    assert not player.id_checked_at
