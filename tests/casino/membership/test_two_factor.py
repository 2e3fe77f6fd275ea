import pytest
from django.contrib.auth import get_user
from django.core.management import CommandError, call_command
from django.test import Client

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from tests.support.factories import PASSWORD, make_player, make_staff, totp_code
from tests.support.forms import Tab

pytestmark = pytest.mark.django_db(transaction=True)

CODE = "/accounts/two-factor/code/"


def sign_in(player):
    client = Client()
    client.post("/accounts/login/", {"login": player.username, "password": PASSWORD})
    return client


def test_new_staff_set_it_up_before_their_pages_open():
    manager = make_player(role="manager")
    client, elsewhere = sign_in(manager), sign_in(manager)
    assert "Staff pages open once" in client.get("/admin/", follow=True).text
    page = client.post(client.get("/accounts/two-factor/on/").url, {"password": PASSWORD}, follow=True)
    code = totp_code(page.context["form"].secret)
    recovery = client.post("/accounts/two-factor/on/", {"code": code}, follow=True).context["unused_codes"][0]
    assert recovery not in client.get("/accounts/two-factor/recovery/").text
    assert client.get("/admin/").status_code == 200
    assert get_user(elsewhere).is_anonymous
    assert LogEntry.objects.get().action == Action.PLAYER_TWO_FACTOR_ENABLED
    for works in (True, False):
        phone = sign_in(manager)
        phone.post(CODE, {"code": recovery})
        assert get_user(phone).is_authenticated == works


def test_a_password_alone_does_not_sign_in():
    client = sign_in(make_staff())
    assert "code is wrong" in client.post(CODE, {"code": "1"}).text
    assert get_user(client).is_anonymous
    client.post(CODE, {"code": totp_code()})
    assert client.get("/staff/").status_code == 200


def confirmed(staff):
    client = sign_in(staff)
    client.post(CODE, {"code": totp_code()})
    client.post("/accounts/confirm/", {"password": PASSWORD})
    return client


def test_a_repeat_does_not_discard_new_recovery_codes(staff):
    client = confirmed(staff)
    for _ in range(2):  # with no codes to replace, and then with some
        tab = Tab(client, "/accounts/two-factor/recovery/new/", "replaces")
        written_down = client.get(tab.save().url).context["unused_codes"]
        assert "New codes have already been made" in client.get(tab.save().url).text
        phone = sign_in(staff)
        phone.post(CODE, {"code": written_down[0]})
        assert get_user(phone).is_authenticated


def test_turning_it_off_twice(staff):
    client = confirmed(staff)
    pages = [client.post("/accounts/two-factor/off/", follow=True).text for _ in range(2)]
    assert ["is already off" in page for page in pages] == [False, True]


def test_a_reset_link_is_no_way_round_it(staff_client, client):
    path = staff_client.post(f"/players/{make_staff('cashier').pk}/reset-link/").context["path"]
    assert client.post(client.get(path).url, dict.fromkeys(["password1", "password2"], "a new phrase")).url == CODE
    assert get_user(client).is_anonymous


def test_the_demo_does_without(settings):
    settings.DEMO = True
    assert sign_in(make_player(role="manager")).get("/staff/").status_code == 200


def test_the_recovery_command(staff, staff_client):
    call_command("reset_two_factor", staff.username.upper())
    assert get_user(staff_client).is_anonymous
    assert sign_in(staff).get("/staff/").url == "/accounts/two-factor/"
    assert LogEntry.objects.values_list("actor", "player").get() == (None, staff.pk)
    for name, complaint in [(staff.username, "does not use"), ("nobody", "Nobody is called")]:
        with pytest.raises(CommandError, match=complaint):
            call_command("reset_two_factor", name)


def test_staff_with_an_email_address_can_set_it_up_after_a_reset_link(staff_client, client):
    path = staff_client.post(f"/players/{make_player(role='cashier', email='a@example.org').pk}/reset-link/").context[
        "path"
    ]
    client.post(client.get(path).url, dict.fromkeys(["password1", "password2"], "a new phrase"))
    page = client.post(client.get("/accounts/two-factor/on/").url, {"password": "a new phrase"}, follow=True)
    assert page.context["form"].secret


@pytest.mark.parametrize("way_back", ["/accounts/login/", "/", "/accounts/signup/", None])
def test_the_next_person_at_a_shared_computer_can_sign_in(way_back):
    client, player = sign_in(make_staff()), make_player()
    assert 'href="/accounts/login/">Back to sign-in' in client.get(CODE).text
    if way_back:  # or else they use a form that was already open
        assert "One more step" not in client.get(way_back, follow=True).text
        client.post(CODE, {"code": totp_code()})
        assert get_user(client).is_anonymous
    client.post("/accounts/login/", {"login": player.username, "password": PASSWORD})
    assert get_user(client) == player
