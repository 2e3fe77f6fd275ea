from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from casino.core.errors import Refused
from casino.membership import services
from casino.players.models import Invitation, Player
from casino.room.models import Room
from tests.support.factories import PASSWORD, make_player

pytestmark = pytest.mark.django_db


def details(username="newcomer", password=PASSWORD, **more):
    return {"username": username, "password1": password, "password2": password} | more


@pytest.fixture
def link(staff):
    return "/join/" + services.invite(note="", key="k", actor=staff).token + "/"


def race(attempt):
    """Runs attempt(0) and attempt(1) at once, and returns how many were not refused."""
    start = Barrier(2)

    def run(number):
        start.wait()
        try:
            return bool(attempt(number))
        except Refused:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(run, range(2)))


def test_an_empty_room_leads_to_setup_and_keeps_the_code_to_itself(client):
    response = client.get("/", follow=True)
    assert response.request["PATH_INFO"] == "/setup/"
    assert "terminal" in response.text
    assert services.setup_code() not in response.text


@pytest.mark.parametrize("code", ["", "0123456789abcdef", "é"])
def test_setup_needs_the_code(client, code):
    response = client.post("/setup/", details(name="Club", code=code))
    assert list(response.context["form"].errors) == ["code"]
    assert services.setup_code() not in response.text
    assert services.needs_setup()


def test_the_code_depends_on_the_secret_key(settings):
    before = services.setup_path()
    settings.SECRET_KEY = "another"
    assert services.setup_path() != before


def test_setup_makes_one_manager_and_closes(client):
    assert client.get(services.setup_path()).context["form"]["code"].is_hidden
    code = services.setup_code()
    lobby = client.post("/setup/", details(name="Club", code=f" {code.upper()} "), follow=True)
    assert "Three steps" in lobby.text
    assert Room.current().name == "Club"
    assert Client().post("/setup/", details("usurper", name="Mine", code=code)).url == "/accounts/login/"
    assert list(Player.objects.values_list("username", "role")) == [("newcomer", "manager")]


@pytest.mark.django_db(transaction=True)
def test_of_two_setting_up_at_once_one_wins():
    assert race(lambda n: services.set_up_room(name=f"room{n}", username=f"room{n}", password=PASSWORD)) == 1
    assert Room.current().name == Player.objects.get().username


def test_sign_up_is_by_invitation_until_the_room_opens(client, staff_client):
    assert "invitation link" in client.post("/accounts/signup/", details()).text
    assert not Player.objects.filter(username="newcomer").exists()
    Room.change(signup="open")
    assert client.post("/accounts/signup/", details(role="manager")).url == "/"
    assert not client.get("/").context["user"].is_staff


def test_an_invitation_admits_one_player(client, link):
    assert client.get(link).status_code == 200
    assert client.post(link, details(), follow=True).context["user"].username == "newcomer"
    assert Client().post(link, details("second")).status_code == 410
    assert Invitation.objects.get().used_by.username == "newcomer"


@pytest.mark.django_db(transaction=True)
def test_of_two_racing_for_an_invitation_one_wins(staff):
    token = services.invite(note="", key="k", actor=staff).token
    assert race(lambda n: services.sign_up(username=f"guest{n}", password=PASSWORD, token=token)) == 1
    assert Player.objects.exclude(pk=staff.pk).get() == Invitation.objects.get().used_by


def test_an_invitation_expires(client, link):
    Invitation.objects.update(expires_at=timezone.now())
    assert client.post(link, details()).status_code == 410


def test_staff_make_an_invitation_once_and_revoke_it(client, staff_client, settings):
    settings.PUBLIC_URL = "https://cards.example.org"
    form = {"note": "Friday", "key": uuid4()}
    staff_client.post("/invitations/", form)
    page = staff_client.post("/invitations/", form, follow=True)
    invitation = Invitation.objects.get()
    assert f"https://cards.example.org/join/{invitation.token}/" in page.text
    assert invitation.token not in staff_client.post(f"/invitations/{invitation.pk}/revoke/", follow=True).text
    assert client.get(f"/join/{invitation.token}/").status_code == 410


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        (details("DEALER"), "taken"),
        (details("x" * 17), "at most 16"),
        (details("de\N{CYRILLIC SMALL LETTER A}ler"), "letters A to Z"),
        (details("-1"), "letters A to Z"),
        (details(password="short"), "too short"),
        (details(password="password123"), "too common"),
        (details(password2="something else"), "same password"),
    ],
)
def test_a_refused_sign_up_says_why_and_keeps_the_invitation(client, link, typed, complaint):
    assert complaint in client.post(link, typed).text
    assert Invitation.objects.usable().exists()


def test_the_database_keeps_names_apart_whatever_their_case():
    Room.change(signup="open")
    make_player("Ace")
    with pytest.raises(Refused, match="taken"):
        services.sign_up(username="ACE", password=PASSWORD, token=None)
