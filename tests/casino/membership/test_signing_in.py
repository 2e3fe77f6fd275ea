import re

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.test import Client

from casino import settings as real_settings
from casino.players import sessions
from casino.room.models import Room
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
    for number in range(60):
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


def test_a_club_at_one_address_gets_in_despite_its_typos(player):
    for number in range(40):
        sign_in(Client(), f"typo{number}")
    tab = Client()
    for _ in range(130):
        tab.cookies.clear()
        assert sign_in(tab, "Ace").url == "/"


def test_a_password_as_0_1_0_stored_it_signs_in_and_is_stored_anew(client, player, settings):
    settings.PASSWORD_HASHERS = real_settings.PASSWORD_HASHERS
    player.password = PBKDF2PasswordHasher().encode(PASSWORD, "salt", iterations=10)
    player.save()
    sign_in(client, "Ace")
    assert get_user(client).password.startswith("argon2$argon2id$")
    assert sign_in(Client(), "Ace").url == "/"


class OldTab:
    """A form that was drawn before Ace signed in on another tab."""

    def __init__(self):
        self.client = Client(enforce_csrf_checks=True)
        self.token = str(self.client.get("/accounts/login/").context["csrf_token"])
        self.send("/accounts/login/", login="Ace", password=PASSWORD)

    def send(self, path, origin="http://testserver", **fields):
        headers = {"origin": origin} if origin else {}
        return self.client.post(path, fields | {"csrfmiddlewaretoken": self.token}, headers=headers, follow=True)


@pytest.mark.parametrize("origin", ["http://testserver", None])
def test_a_second_tabs_sign_in_goes_on_to_its_page(player, origin):
    page = OldTab().send("/accounts/login/?next=/wallet/", origin, login="ace", password=PASSWORD)
    assert page.redirect_chain[-1][0] == "/wallet/"
    assert "already signed in" not in page.text


@pytest.mark.parametrize("path", ["/accounts/login/", "/accounts/signup/"])
def test_a_second_tab_with_another_name_is_told_who_is_signed_in(player, path):
    Room.change(signup=Room.Signup.OPEN)
    page = OldTab().send(path, login="Bob", username="Bob", password=PASSWORD, **NEW_PASSWORD)
    assert "already signed in as Ace" in page.text


def test_an_old_tab_signs_out_and_in_again(player):
    tab = OldTab()
    assert tab.send("/accounts/two-factor/code/", code="123456").redirect_chain[-1][0] == "/"
    tab.send("/accounts/logout/")
    assert get_user(tab.client).is_anonymous
    assert "Enter your password again" in tab.send("/accounts/two-factor/code/", code="123456").text
    tab.send("/accounts/login/", login="Ace", password=PASSWORD)
    assert get_user(tab.client) == player


def test_an_old_tab_resets_a_password_once(player, staff_client):
    tab = OldTab()
    form = tab.client.get(staff_client.post(f"/players/{player.pk}/reset-link/").context["path"]).url
    tab.send(form, **NEW_PASSWORD)
    assert "You are signed in as" in tab.send(form, password1="yet another phrase", password2="yet another phrase").text
    assert get_user(tab.client).check_password(NEW_PASSWORD["password1"])


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "https://testserver", "null", None])
def test_only_the_rooms_own_pages_may_sign_out_with_an_old_token(player, origin):
    tab = OldTab()
    tab.send("/accounts/logout/", origin)
    assert get_user(tab.client) == player


def test_any_other_form_from_before_a_sign_in_has_expired(player):
    assert OldTab().send("/accounts/details/", name="Somebody else").status_code == 403
