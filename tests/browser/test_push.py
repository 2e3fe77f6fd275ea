"""Push in a real browser. Only its push service is a stand-in, and the test carries each message the last step."""

import json

import pytest
from playwright.sync_api import expect

from casino.notifications.push import tasks, web_push
from casino.notifications.push.models import AtScreen, Subscription
from gameplay.runtime.tasks import push_turns
from harness.push_service import push_service
from tests.support.factories import make_table, seat_players
from tests.support.live_room import wait_for
from tests.support.playing import deal

pytestmark = pytest.mark.slow

# A headless browser has no push service, and no screen to show a notification on.
STAND_IN = """(address => {
  const subscription = { endpoint: address.endpoint, toJSON: () => ({ endpoint: address.endpoint, keys: address }) };
  Object.defineProperty(Notification, "permission", { get: () => "granted" });
  Notification.requestPermission = async () => "granted";
  PushManager.prototype.getSubscription = async () => (localStorage.serverKey ? subscription : null);
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.serverKey = btoa(String.fromCharCode(...applicationServerKey));
    return subscription;
  };
})"""
HIDE = """() => {
  Object.defineProperty(document, "hidden", { get: () => true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
RECEIVE = """(data) => new Promise((resolve) => {
  registration.showNotification = async (title, options) => resolve({ title, ...options });
  dispatchEvent(Object.assign(new PushEvent("push", { data }), { waitUntil() {} }));
})"""
CHANGE_ADDRESS = """({ endpoint, ...keys }) => new Promise((waitUntil) => {
  PushManager.prototype.subscribe = async () => ({ toJSON: () => ({ endpoint, keys }) });
  dispatchEvent(Object.assign(new Event("pushsubscriptionchange"), { waitUntil }));
})"""


@pytest.fixture(scope="module", autouse=True)
def allow_loopback():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STEELWHEEL_PUSH_NETWORKS", "127.0.0.1")
        yield


def test_a_turn_is_pushed_once_the_table_is_hidden_and_a_new_address_is_followed(visit, settings):
    settings.PUSH_NETWORKS = ["127.0.0.1/32"]
    table = make_table(name="Oak", turn_seconds=300)
    players = seat_players(table, [100] * 3)
    page = visit(players[deal(table).hand.to_act[0] - 1]).page
    AtScreen.objects.bulk_create(AtScreen(player=player) for player in players)
    with push_service() as service:
        phone = service.subscribe(web_push.public_key())
        page.add_init_script(f"{STAND_IN}({json.dumps(phone.address)})")
        page.goto("/accounts/push/")
        page.get_by_role("button", name="Turn on for this device").click()
        expect(page.get_by_text("This device gets pushes")).to_be_visible()
        assert page.evaluate("localStorage.serverKey").translate(str.maketrans("+/", "-_", "=")) == phone.server_key
        with page.expect_response("**/accounts/push/screen/"):
            page.goto(table.get_absolute_url())
        assert not phone.messages
        page.evaluate(HIDE)
        [message] = wait_for(lambda: push_turns() or tasks.send_pushes() or phone.messages)
        moved = service.subscribe(web_push.public_key())
    [worker] = page.context.service_workers
    shown = worker.evaluate(RECEIVE, json.dumps(message))
    assert (shown["body"], shown["data"]) == ("Your turn at Oak.", table.get_absolute_url())
    worker.evaluate(CHANGE_ADDRESS, moved.address)
    assert Subscription.objects.get().address.endpoint == moved.address["endpoint"]
