import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from casino.core.errors import Refused
from casino.membership import services
from casino.players.models import Invitation, Player
from casino.room.models import Room
from tests.support.factories import PASSWORD, make_player
from tests.support.racing import race

pytestmark = pytest.mark.django_db


def details(username="newcomer", password=PASSWORD, **more):
    return {"username": username, "password1": password} | more


@pytest.fixture
def link(staff):
    return "/join/" + services.invite(note="", key="k", actor=staff).token + "/"


def test_sign_up_is_by_invitation_until_the_room_opens(client, staff_client):
    assert "invitation link" in client.post("/accounts/signup/", details()).text
    assert not Player.objects.filter(username="newcomer").exists()
    Room.change(signup="open")
    assert client.post("/accounts/signup/", details(role="manager")).url == "/"
    assert not client.get("/").context["user"].is_staff


def test_an_invitation_admits_one_player(client, link):
    assert client.get(link).status_code == 200
    client.post(link, details())
    assert get_user(client).username == "newcomer"
    assert Client().post(link, details("second")).status_code == 410
    assert Invitation.objects.get().players.get().username == "newcomer"


@pytest.mark.django_db(transaction=True)
def test_of_two_racing_for_an_invitation_one_wins(staff):
    token = services.invite(note="", key="k", actor=staff).token
    assert race(lambda n: services.sign_up(username=f"guest{n}", password=PASSWORD, token=token)) == 1
    assert Player.objects.exclude(pk=staff.pk).get() == Invitation.objects.get().players.get()


def test_an_invitation_expires(client, link):
    Invitation.objects.update(expires_at=timezone.now())
    assert client.post(link, details()).status_code == 410


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        (details("DEALER"), "taken"),
        (details("x" * 17), "at most 16"),
        (details("de\N{CYRILLIC SMALL LETTER A}ler"), "letters A to Z"),
        (details("-1"), "letters A to Z"),
        (details(password="short"), "too short"),
        (details(password="password123"), "too common"),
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
