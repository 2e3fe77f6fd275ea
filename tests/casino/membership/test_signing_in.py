import re

import pytest
from django.contrib.auth import get_user
from django.test import Client

from casino.players import sessions
from tests.support.factories import PASSWORD, make_player, make_staff

pytestmark = pytest.mark.django_db

NEW_PASSWORD = {"password1": "a wholly new phrase", "password2": "a wholly new phrase"}


def sign_in(client, name, password=PASSWORD, **options):
    return client.post("/accounts/login/", {"login": name, "password": password}, **options)


@pytest.fixture
def player():
    return make_player("Ace")


@pytest.fixture
def rechecked(monkeypatch, django_capture_on_commit_callbacks):
    """Runs a request, and returns the players whose sockets the servers were told to recheck."""

    def during(request):
        published = []
        monkeypatch.setattr(sessions.bus, "publish", lambda group, message: published.append(message["player"]))
        with django_capture_on_commit_callbacks(execute=True):
            request()
        return published

    return during


def test_a_name_signs_in_whatever_its_case(client, player):
    assert sign_in(client, " aCE ").url == "/"
    assert get_user(client) == player


@pytest.mark.parametrize("fields", [{"is_bot": True}, {"status": "closed"}])
def test_bots_and_closed_accounts_cannot_sign_in(client, fields):
    assert "cannot sign in" in sign_in(client, make_player(**fields).username, follow=True).text
    assert get_user(client).is_anonymous


def test_guesses_at_one_name_are_limited_from_every_address(client, player):
    for number in range(10):
        assert "do not match" in sign_in(client, "ace", "wrong", REMOTE_ADDR=f"192.0.2.{number}").text
    assert "Too many failed attempts" in sign_in(client, "Ace").text


def test_a_forwarding_header_does_not_escape_the_limit_on_an_address(client, player):
    for number in range(30):
        sign_in(client, f"name{number}", headers={"x-forwarded-for": f"192.0.2.{number}"})
    assert "Too many failed attempts" in sign_in(client, "Ace").text
    assert sign_in(client, "Ace", REMOTE_ADDR="192.0.2.1").url == "/"


def test_signing_out_closes_sockets(client, player, rechecked):
    sign_in(client, "Ace")
    assert rechecked(lambda: client.post("/accounts/logout/")) == [player.pk]
    assert get_user(client).is_anonymous


def test_a_new_password_signs_other_devices_out(client, player, rechecked):
    phone = Client()
    sign_in(phone, "Ace")
    sign_in(client, "Ace")
    change = NEW_PASSWORD | {"oldpassword": PASSWORD}
    assert rechecked(lambda: client.post("/accounts/password/change/", change)) == [player.pk]
    assert "other devices are signed out" in client.get("/").text
    assert (client.get("/").status_code, phone.get("/").status_code) == (200, 302)


def test_a_reset_link_works_once(client, staff_client, player, rechecked):
    link = re.search(r'value="(http[^"]+)"', staff_client.post(f"/players/{player.pk}/reset-link/").text)[1]
    form = client.get(link).url
    assert rechecked(lambda: client.post(form, NEW_PASSWORD)) == [player.pk]
    assert get_user(client).check_password(NEW_PASSWORD["password1"])
    assert "no longer works" in Client().get(link).text


@pytest.mark.parametrize(
    ("by_manager", "account", "status"),
    [
        (False, {"role": "cashier"}, 403),
        (False, {"role": "manager"}, 403),
        (True, {"role": "cashier"}, 200),
        (True, {"is_bot": True}, 403),
        (True, {"status": "closed"}, 403),
    ],
)
def test_whose_password_staff_may_reset(client, by_manager, account, status):
    client.force_login(make_staff("manager" if by_manager else "floor"))
    assert client.post(f"/players/{make_player(**account).pk}/reset-link/").status_code == status


def test_a_reset_link_ends_a_lockout(staff_client, client):
    player = make_player()
    for _ in range(11):
        page = client.post("/accounts/login/", {"login": player.username, "password": "forgotten"})
    assert "Too many failed attempts" in page.text
    path = staff_client.post(f"/players/{player.pk}/reset-link/").context["path"]
    client.post(client.get(path).url, dict.fromkeys(["password1", "password2"], "a new phrase"))
    assert Client().post("/accounts/login/", {"login": player.username, "password": "a new phrase"}).url == "/"
