import pytest
from allauth.mfa.models import Authenticator
from django.contrib.auth import get_user
from django.test import Client, RequestFactory

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.membership.sign_in.two_factor import passkeys_work
from casino.ops import secret_key
from casino.ops.backup import lost_secrets
from tests.support.factories import PASSWORD, make_player, make_staff, totp_code
from tests.support.installation import Installation
from tests.support.passkeys import ADD, SECOND_STEP, Device, add, options, sign_in

pytestmark = pytest.mark.django_db


@pytest.fixture
def host():
    host = make_player("host", role="manager")
    add(sign_in("host"), Device())
    return host


def test_a_passkey_opens_the_staff_pages_and_signs_other_devices_out():
    make_player("host", role="manager")
    phone, elsewhere = sign_in("host"), sign_in("host")
    assert phone.get(ADD).url.startswith("/accounts/confirm/")
    code = add(phone, Device()).context["unused_codes"][0]
    assert "Two-factor sign-in is on" in phone.get("/staff/").text
    assert "Passkey made on iPhone" in phone.get("/accounts/two-factor/").text
    assert get_user(elsewhere).is_anonymous
    assert LogEntry.objects.get().action == Action.PLAYER_PASSKEY_ADDED
    assert sign_in("host", Device()).get("/staff/").status_code == 200
    borrowed = sign_in("host")
    assert get_user(borrowed).is_anonymous
    borrowed.post(SECOND_STEP, {"code": code})
    assert get_user(borrowed).is_authenticated


def test_nothing_but_a_fresh_answer_from_their_own_passkey_signs_in(host):
    make_player("other")
    add(sign_in("other"), Device(2))
    forged, client = Device(3), sign_in("host")
    forged.id = Device().id
    old = Device().use(options(client.get(SECOND_STEP)))
    answers = [Device(2).use, forged.use, Device(origin="https://elsewhere.example").use, lambda _: old]
    for answer in [*answers, lambda _: {"credential": "[1]"}, lambda _: {}]:
        assert "passkey was not accepted" in client.post(SECOND_STEP, answer(options(client.get(SECOND_STEP)))).text
        assert get_user(client).is_anonymous


def test_an_address_without_passkeys_says_so_and_still_asks_for_a_code(host):
    client = Client(headers={"host": "127.0.0.1"})
    page = client.post("/accounts/login/", {"login": "host", "password": PASSWORD}, follow=True).text
    assert "works only at the address" in page and "recovery codes" in page and get_user(client).is_anonymous


def test_adding_one_twice_adds_it_once(host):
    phone, laptop = sign_in("host", Device()), sign_in("host", Device())
    laptop.post("/accounts/confirm/", {"password": PASSWORD})
    answer = Device(2).make(options(laptop.get(ADD)))
    assert [laptop.post(ADD, answer).status_code for _ in range(2)] == [302, 200]
    assert Authenticator.objects.filter(type="webauthn").count() == 2
    assert get_user(phone).is_authenticated


def test_only_its_owner_removes_one_and_the_last_shuts_the_staff_pages(host):
    path = f"/accounts/passkeys/{Authenticator.objects.get(type='webauthn').pk}/"
    for username, device, left in [(make_player().username, None, 2), ("host", Device(), 0)]:
        client = sign_in(username, device)
        client.post("/accounts/confirm/", {"password": PASSWORD})
        client.post(path)
        assert Authenticator.objects.count() == left
    assert "already been removed" in client.post(path, follow=True).text
    assert client.get("/staff/").url == "/accounts/two-factor/"
    assert LogEntry.objects.filter(action=Action.PLAYER_PASSKEY_REMOVED).count() == 1


def test_staff_can_swap_their_app_for_a_passkey():
    client = sign_in(make_staff().username)
    client.post(SECOND_STEP, {"code": totp_code()})
    add(client, Device())
    client.post("/accounts/two-factor/off/")
    assert client.get("/staff/").status_code == 200
    assert LogEntry.objects.latest("pk").action == Action.PLAYER_AUTHENTICATOR_APP_REMOVED


def test_a_passkey_outlasts_a_change_of_the_secret_key_and_its_loss(host, settings, tmp_path):
    settings.SECRET_KEY_FILE = tmp_path / "key"
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "the second", [settings.SECRET_KEY]
    secret_key.reencrypt()
    assert get_user(sign_in("host", Device())) == host
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "the third", []
    lost = lost_secrets.discard()
    assert (lost.two_factor, lost.only_passkeys) == ([], ["host"])
    assert get_user(sign_in("host")).is_anonymous
    assert "0 unused" in sign_in("host", Device()).get("/accounts/two-factor/").text


@pytest.mark.slow
def test_a_passkey_signs_in_to_a_restored_room(tmp_path):
    script = """
from tests.support.passkeys import Device, add, sign_in
from casino.players.models import Player
if not Player.objects.exists():
    add(sign_in(make_player("host", role="manager").username), Device())
result = [sign_in("host", device).get("/staff/").status_code for device in (None, Device())]
"""
    room, copy = Installation(tmp_path / "room").migrated(), Installation(tmp_path / "copy")
    assert room.evaluate(script) == [302, 200]
    room.manage("backup", tmp_path / "backup.gz")
    assert "recovery codes, for: host." in copy.manage("restore", tmp_path / "backup.gz")
    assert copy.evaluate(script) == [302, 200]


@pytest.mark.parametrize(
    ("host", "secure", "expected"),
    [
        ("cards.example.org", True, True),
        ("localhost:8000", False, True),
        ("cards.example.org", False, False),
        ("192.168.1.5:8443", True, False),
        ("[::1]:8000", True, False),
    ],
)
def test_they_are_offered_only_where_browsers_have_them(settings, host, secure, expected):
    settings.ALLOWED_HOSTS = ["*"]
    assert passkeys_work(RequestFactory().get("/", secure=secure, headers={"host": host})) == expected
