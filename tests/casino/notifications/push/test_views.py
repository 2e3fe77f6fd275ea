from uuid import uuid4

import pytest
from django.test import Client

from casino.cashier.services import cash_outs
from casino.notifications.outbox import notify
from casino.notifications.push import services, tasks, web_push
from casino.notifications.push.models import AtScreen, Push, ServerKey, Subscription, Topic
from casino.offboarding.account_closing import close_account
from casino.ops import secret_key
from casino.ops.backup.archive import Batch
from casino.ops.backup.redaction import without_sign_ins
from casino.players import sessions
from casino.players.models import Player
from tests.support.factories import PASSWORD, make_player

PAGE, ON, STATE, RENEW = (f"/accounts/push/{each}" for each in ("", "on/", "state/", "renew/"))
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Safari/604.1"


@pytest.fixture
def ann(db):
    return make_player("ann")


def reached(player, *browsers, topic=Topic.GAME):
    key = uuid4().hex
    notify(player.pk, key, key=key, push=topic)
    tasks.send_pushes()
    return [key in browser.texts for browser in browsers]


def test_turning_on_testing_and_turning_off_can_each_be_sent_twice(turn_on, ann):
    phone = turn_on(ann, user_agent=IPHONE)
    assert "Push is on for this device" in phone.page and "Safari on iPhone" in phone.page and "This one" in phone.page
    assert "already on" in phone.client.post(ON, phone.address, follow=True).text
    own, once = f"{PAGE}{Subscription.objects.get().pk}/", {"key": uuid4()}
    for words in ("on its way", "already been sent"):
        assert words in phone.client.post(f"{own}test/", once, follow=True).text
    tasks.send_pushes()
    assert phone.texts == ["This is a test. Push works on this device."]
    for words in ("Push is off", "already off"):
        assert words in phone.client.post(f"{own}off/", follow=True).text
    assert "nothing was sent" in phone.client.post(f"{own}test/", {"key": uuid4()}, follow=True).text
    assert reached(ann, phone) == [False]


def test_nobody_can_test_or_turn_off_anothers_device(turn_on, ann, staff_client):
    phone = turn_on(ann)
    for action in ("test", "off"):
        staff_client.post(f"{PAGE}{Subscription.objects.get().pk}/{action}/", {"key": uuid4()})
    assert reached(ann, phone) == [True] and len(phone.texts) == 1


def test_devices_and_tests_are_bounded(turn_on, ann, monkeypatch):
    monkeypatch.setattr(services, "MAX_DEVICES", 1)
    phone = turn_on(ann)
    assert "Turn it off for one of them" in turn_on(ann).page
    test = f"{PAGE}{Subscription.objects.get().pk}/test/"
    pages = [phone.client.post(test, {"key": uuid4()}, follow=True).text for _ in range(services.MAX_TESTS + 1)]
    assert ["enough tests" in page for page in pages] == [False] * services.MAX_TESTS + [True]


def test_each_person_chooses_their_topics(turn_on, ann):
    phone, bob = turn_on(ann), make_player()
    bobs = turn_on(bob)
    for words in ("are saved", "choices already"):
        assert words in phone.client.post(PAGE, {"topics": ["seat"]}, follow=True).text
    assert [reached(ann, phone, topic=topic) for topic in (Topic.GAME, Topic.SEAT)] == [[False], [True]]
    assert reached(bob, bobs) == [True]


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"endpoint": "ftp://127.0.0.1/"}, "must be public and use https"),
        ({"endpoint": ""}, "incomplete"),
        ({"p256dh": "B" + "A" * 86}, "keys that cannot be used"),
        ({"auth": "short"}, "keys that cannot be used"),
        ({"auth": "é"}, "keys that cannot be used"),
    ],
)
def test_a_faulty_subscription_is_refused(service, staff_client, wrong, words):
    assert words in staff_client.post(ON, service.subscribe("").address | wrong, follow=True).text
    assert not Subscription.objects.exists()


def test_a_network_that_is_open_to_webhooks_is_not_open_to_players(turn_on, ann, settings):
    settings.PUSH_NETWORKS, settings.WEBHOOK_NETWORKS = [], settings.PUSH_NETWORKS
    assert "must be public" in turn_on(ann).page and not Subscription.objects.exists()


def test_a_browsers_new_address_replaces_its_old_one(turn_on, ann, service, monkeypatch):
    monkeypatch.setattr(services, "MAX_DEVICES", 1)
    old, new = turn_on(ann), service.subscribe(web_push.public_key())
    old.client.post(ON, new.address)
    assert reached(ann, old, new) == [False, True]


def test_signing_out_ends_push_on_that_device(turn_on, ann):
    phone, laptop = turn_on(ann), turn_on(ann)
    laptop.client.post("/accounts/logout/")
    assert reached(ann, phone, laptop) == [True, False]


@pytest.mark.parametrize(("who", "goes_on"), [("ann", True), ("bob", False)])
def test_push_outlasts_a_session_until_someone_else_signs_in(turn_on, ann, who, goes_on):
    make_player("bob")
    tablet = turn_on(ann)
    del tablet.client.cookies["sessionid"]
    tablet.client.post("/accounts/login/", {"login": who, "password": PASSWORD})
    assert reached(ann, tablet) == [goes_on]


def test_a_new_password_ends_push_on_the_other_devices(turn_on, ann):
    phone, lost, new = turn_on(ann), turn_on(ann), "a wholly new phrase"
    phone.client.post("/accounts/password/change/", {"oldpassword": PASSWORD, "password1": new, "password2": new})
    assert reached(ann, phone, lost) == [True, False]


def test_signing_out_everywhere_stops_even_what_is_queued(turn_on, ann):
    phone = turn_on(ann)
    notify(ann.pk, "Queued.", key="queued", push=Topic.GAME)
    sessions.end_all(ann.pk)
    assert reached(ann, phone) == [False] and not phone.requests


def test_a_closed_account_leaves_nothing(turn_on, ann):
    turn_on(ann).client.post(f"{PAGE}screen/", {"showing": "true"})
    close_account(player_id=ann.pk, actor=ann)
    assert not Subscription.objects.exists() and not AtScreen.objects.exists()


def test_the_key_and_addresses_are_encrypted_and_move_to_a_new_secret_key(turn_on, ann, settings, monkeypatch):
    phone = turn_on(ann)
    stored = str([*Subscription.objects.values(), *ServerKey.objects.values()]) + phone.page
    assert not any(secret in stored for secret in [*phone.address.values(), phone.path, web_push.server_key()])
    monkeypatch.setattr(secret_key, "save_embedded_key", lambda: None)
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new " * 20, [settings.SECRET_KEY]
    assert secret_key.reencrypt() == 2
    settings.SECRET_KEY_FALLBACKS = []
    assert reached(ann, phone) == [True]


def test_the_service_worker_has_a_fixed_address_that_needs_no_sign_in(db):
    response = Client().get("/service-worker.js")
    assert response["Content-Type"].startswith("text/javascript") and "showNotification" in response.text


def test_a_backup_holds_no_subscription_and_nothing_that_points_to_one():
    models = [model._meta.label_lower for model in (Subscription, Push, ServerKey)]
    kept = without_sign_ins([Batch(model, [], []) for model in models], "")
    assert [batch.model for batch in kept] == ["push.serverkey"]


def test_staff_are_pushed_a_request_that_waits_for_them(turn_on, staff):
    phone = turn_on(staff)
    cash_outs.request(player=make_player("zoe", chips=50), amount=50, key="k")
    tasks.send_pushes()
    assert phone.texts[0].startswith("zoe asks to cash out 50 chips")


def test_signing_out_from_a_page_whose_session_has_lapsed_ends_push(turn_on, ann):
    tablet = turn_on(ann)
    del tablet.client.cookies["sessionid"]
    tablet.client.get("/accounts/logout/")
    assert reached(ann, tablet) == [True]
    tablet.client.post("/accounts/logout/")
    assert reached(ann, tablet) == [False]


def test_a_shared_device_stops_when_someone_signs_in_who_awaits_approval(turn_on, ann):
    Player.objects.filter(pk=make_player("bob").pk).update(status=Player.Status.PENDING)
    tablet = turn_on(ann)
    del tablet.client.cookies["sessionid"]
    tablet.client.post("/accounts/login/", {"login": "bob", "password": PASSWORD})
    assert reached(ann, tablet) == [False]


def test_a_browser_that_changes_its_address_loses_nothing(turn_on, ann, service):
    old = turn_on(ann)
    notify(ann.pk, "Queued.", key="queued", push=Topic.GAME)
    told = old.client.get(STATE).json()
    new = service.subscribe(told["key"])
    assert told["on"] and [old.client.post(RENEW, new.address).json() for _ in range(2)] == [{"on": True}] * 2
    assert reached(ann, old, new) == [False, True] and new.texts[0] == "Queued."
    old.client.post("/accounts/logout/")
    assert not Subscription.objects.exists()


@pytest.mark.parametrize("why", ["turned off", "another player", "refused address"])
def test_a_new_address_never_turns_push_on(turn_on, ann, service, why):
    old, new = turn_on(ann), service.subscribe(web_push.public_key())
    if why == "turned off":
        Subscription.objects.all().delete()
    elif why == "another player":
        old.client.force_login(make_player())
    else:
        new.address["endpoint"] = "ftp://127.0.0.1/"
    assert old.client.get(STATE).json()["on"] == (why == "refused address")
    assert old.client.post(RENEW, new.address).json() == {"on": False}
    assert reached(ann, old, new) == [why != "turned off", False]
