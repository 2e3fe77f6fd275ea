"""The first page."""

import pytest
from django.test import Client

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.backoffice.configuration.services import set_up_room
from casino.membership import services
from casino.membership.sign_in import two_factor
from casino.players.models import Player
from casino.room.models import Room
from tests.support.factories import PASSWORD, make_player
from tests.support.forms import Tab
from tests.support.racing import race

pytestmark = pytest.mark.django_db


def set_up(client, **typed):
    tab = Tab(client, services.setup_path(), "code")
    return tab.save(**{"name": "Cellar", "username": "host", "password1": PASSWORD} | typed)


def test_an_empty_room_leads_to_setup_and_keeps_the_code_to_itself(client):
    response = client.get("/", follow=True)
    assert response.request["PATH_INFO"] == "/setup/"
    assert "terminal" in response.text
    assert services.setup_code() not in response.text


@pytest.mark.parametrize("code", ["", "0123456789abcdef", "é"])
def test_setup_needs_the_code(client, code):
    response = set_up(client, code=code)
    assert list(response.context["form"].errors) == ["code"]
    assert services.setup_code() not in response.text
    assert services.needs_setup()


def test_the_code_depends_on_the_secret_key(settings):
    before = services.setup_path()
    settings.SECRET_KEY = "another"
    assert services.setup_path() != before


def test_setup_makes_one_manager_and_closes(client):
    rival = Tab(Client(), services.setup_path(), "code")
    set_up(client, code=f" {services.setup_code().upper()} ", currency="eur", chip_value="0.25")
    assert rival.save(name="Mine", username="usurper", password1=PASSWORD).url == "/accounts/login/"
    assert list(Player.objects.values_list("username", "role")) == [("host", "manager")]
    chosen = {"name": "Cellar", "kind": "club", "two_person": False, "currency": "EUR", "chip_value": "0.25"}
    assert LogEntry.objects.get(action=Action.ROOM_SETTINGS_CHANGED).after == chosen


def test_a_staffed_room_keeps_its_controls(client):
    set_up(client, kind="staffed")
    assert Room.objects.values_list("kind", "two_person").get() == ("staffed", True)


@pytest.mark.parametrize("bad", [{"currency": "$"}, {"chip_value": "0"}, {"chip_value": "1,000,5,0"}, {"kind": "x"}])
def test_a_bad_setting_is_named_and_sets_nothing_up(client, bad):
    assert list(set_up(client, **bad).context["form"].errors) == list(bad)
    assert not Player.objects.exists()


def test_setup_cannot_revalue_chips_that_were_imported_before_it(client):
    make_player(chips=100)
    set_up(client, chip_value="5")
    assert (Room.current().name, Room.current().chip_value) == ("Cellar", 1)


@pytest.mark.parametrize(
    ("host", "path"), [("localhost", "/accounts/passkeys/add/"), ("127.0.0.1", "/accounts/two-factor/")]
)
def test_it_leads_to_a_second_factor_without_asking_for_the_password_again(host, path, monkeypatch):
    client = Client(headers={"host": host})
    assert set_up(client).url == path
    assert client.get("/accounts/two-factor/on/").status_code == 200
    monkeypatch.setattr(two_factor, "NEW_PASSWORD_SECONDS", 0)
    assert client.get("/accounts/two-factor/on/").url.startswith("/accounts/confirm/")


@pytest.mark.django_db(transaction=True)
def test_of_two_setting_up_at_once_one_wins():
    assert race(lambda n: set_up_room(name=f"room{n}", username=f"room{n}", password=PASSWORD)) == 1
    assert Room.current().name == Player.objects.get().username
