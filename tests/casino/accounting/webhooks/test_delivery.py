"""Deliveries to a receiver of the test's own, on loopback."""

import json
import ssl
import threading
from contextlib import suppress
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import pytest
import standardwebhooks
import time_machine
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.db import transaction
from django.utils import timezone

from casino.accounting.rollup.update import update_books
from casino.accounting.webhooks import services, tasks
from casino.accounting.webhooks.models import Attempt, Delivery, Webhook, new_secret
from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.clock.retries import BACKOFF
from casino.ledger.models import ClosedDay
from casino.notifications.models import Event
from casino.notifications.outbound import targets, transport
from casino.players.actors import SYSTEM
from casino.room.models import Room
from tables.tournaments.directing.director import pay_due
from tests.casino.cashier import cage
from tests.support.beat import with_work
from tests.support.factories import make_player
from tests.support.schedules import told
from tests.tables.tournaments.conftest import event  # noqa: F401


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.heard.append((self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers)))
        with suppress(OSError):
            head = f"HTTP/1.1 {self.server.status} X\r\nLocation: /elsewhere\r\nRetry-After: {self.server.wait}\r\n\r\n"
            self.wfile.write(head.encode() * (not self.server.drips))
            while self.server.drips and not self.server.over.wait(0.02):
                self.wfile.write(b"H")
            while self.server.floods and not self.server.over.is_set():
                self.wfile.write(b"x" * 65536)


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_NETWORKS = ["127.0.0.1/32"]
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(heard=[], status=204, wait="", drips=False, floods=False, over=threading.Event())
        server.url = f"http://127.0.0.1:{server.server_port}/hook?token=hush"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.fixture
def webhook(receiver, staff):
    return services.add(url=receiver.url, kinds=Event.Kind.values, request=uuid4(), actor=staff)


def verified(receiver, webhook):
    return [standardwebhooks.Webhook(webhook.secret).verify(*each) for each in receiver.heard]


def deliver_a_sale():
    make_player(chips=5)
    tasks.deliver()
    return Delivery.objects.latest("pk")


def test_the_reference_library_verifies_a_cashier_entry_that_names_nobody(receiver, webhook):
    Room.change(chip_value="0.25")
    player = make_player("zelda")
    receipt = cage.sell(SYSTEM, player, 10, "card", reference="For Zelda", key="k")
    tasks.deliver()
    tasks.deliver()
    [message] = verified(receiver, webhook)
    assert (message["type"], Event.objects.count()) == ("receipt.issued", 0)
    facts = {"number": receipt.number, "kind": "sale", "player": player.pk, "tender": "card", "entry_key": "sale:k"}
    assert message["data"] == facts | {"amount": 10, "money": "2.50"}
    with pytest.raises(standardwebhooks.WebhookVerificationError):
        standardwebhooks.Webhook(Webhook(encrypted_secret=new_secret()).secret).verify(*receiver.heard[0])


def test_a_finished_tournament_its_payout_and_the_closed_day(receiver, webhook, event):  # noqa: F811
    played = event(3).start()
    ann, bob, cat = played.players
    played.knock_out(ann, bob)
    played.knock_out(ann, cat)
    played.now += 24 * 60 * 60
    assert "payouts" in with_work()
    pay_due()
    update_books()
    assert with_work() & {"payouts", "webhooks"} == {"webhooks"}
    tasks.deliver()
    heard = {message["type"]: message["data"] for message in verified(receiver, webhook)}
    assert heard["tournament.finished"] == {"id": played.id, "status": "finished", "entry_count": 3}
    assert heard["day.closed"]["hash"] == ClosedDay.objects.latest("date").closing.hash
    payouts = [each["data"] for each in verified(receiver, webhook) if each["type"] == "payout.paid"]
    assert sum(each["amount"] for each in payouts) == 300
    assert all(each["money"] == f"{each['amount']}.00" for each in payouts)


def test_only_what_committed_was_asked_for_and_came_afterward_is_sent(receiver, staff):
    make_player(chips=1)
    for kinds in (["receipt.issued"], ["day.closed"]):
        services.add(url=receiver.url, kinds=kinds, request=uuid4(), actor=staff)
    with transaction.atomic():
        make_player(chips=2)
        transaction.set_rollback(True)
    deliver_a_sale()
    assert [json.loads(body)["data"]["amount"] for body, _ in receiver.heard] == [5]


def test_retries_back_off_under_one_id_until_given_up_and_a_manager_redelivers(receiver, webhook, staff_client, staff):
    receiver.status = 500
    with time_machine.travel(timezone.now(), tick=False) as clock:
        delivery = deliver_a_sale()
        for tries, wait in enumerate(BACKOFF, 1):
            for step, heard in [(wait - timedelta(seconds=1), tries), (timedelta(seconds=1), tries + 1)]:
                clock.shift(step)
                tasks.deliver()
                assert len(receiver.heard) == heard
        page = staff_client.get(webhook.get_absolute_url()).text
        assert "Given up" in page and page.count("Answered 500.") == len(BACKOFF) + 2
        assert told(staff) == ["A webhook has taken nothing for a day and a half, and is switched off."]
        receiver.status = 200
        staff_client.post(f"{webhook.get_absolute_url()}on/")
        staff_client.post(f"/integrations/deliveries/{delivery.pk}/again/")
        tasks.deliver()
        assert standardwebhooks.Webhook(webhook.secret).verify(*receiver.heard[-1])
        assert len({(body, headers["webhook-id"]) for body, headers in receiver.heard}) == 1
        assert Delivery.objects.get().delivered_at
        clock.shift(timedelta(days=30))
        tasks.forget_old_deliveries()
        assert not Delivery.objects.exists() and not Attempt.objects.exists()


def test_one_event_that_is_never_taken_does_not_switch_a_working_webhook_off(receiver, webhook):
    receiver.status = 500
    refused = deliver_a_sale()
    receiver.status = 200
    deliver_a_sale()
    receiver.status = 500
    Delivery.objects.filter(pk=refused.pk).update(attempts=len(BACKOFF), next_attempt_at=timezone.now())
    tasks.deliver()
    assert (len(receiver.heard), Webhook.objects.get().why_off) == (3, "")


@pytest.mark.parametrize(
    ("status", "wait", "seconds"),
    [
        (429, "600", 600),
        (503, "Tue, 01 Jan 2030 00:05:00 GMT", 300),
        (429, "9" * 12, 3600),
        (502, "", 30),
        (504, "?", 30),
    ],
)
def test_an_overloaded_receiver_is_left_alone_for_as_long_as_it_asks(receiver, webhook, status, wait, seconds):
    receiver.status, receiver.wait = status, wait
    with time_machine.travel("2030-01-01T00:00:00+00:00", tick=False):
        deliver_a_sale()
        assert deliver_a_sale().attempts == 0
        assert Webhook.objects.get().paused_until == timezone.now() + timedelta(seconds=seconds)


def test_a_redirect_is_a_failure(receiver, webhook):
    receiver.status = 307
    assert "redirect" in deliver_a_sale().last_error
    assert len(receiver.heard) == 1


def test_gone_switches_the_webhook_off_and_nothing_is_lost(receiver, webhook, staff, staff_client):
    receiver.status = 410
    make_player(chips=1)
    deliver_a_sale()
    deliver_a_sale()
    assert (len(receiver.heard), told(staff)) == (1, ["A webhook answered 410 Gone, and is switched off."])
    receiver.status = 200
    for action in ("on", "failed"):
        staff_client.post(f"{webhook.get_absolute_url()}{action}/")
    tasks.deliver()
    assert Delivery.objects.exclude(delivered_at=None).count() == 3


def test_the_address_is_checked_again_and_looked_up_only_once_for_each_attempt(
    receiver, webhook, settings, monkeypatch
):
    asked = []
    monkeypatch.setattr(targets, "look_up", lambda host: asked.append(host) or ["127.0.0.1"])
    Webhook.objects.update(url=f"http://books.invalid:{receiver.server_port}/")
    assert deliver_a_sale().delivered_at
    assert (asked, receiver.heard[0][1]["Host"]) == (["books.invalid"], f"books.invalid:{receiver.server_port}")
    settings.WEBHOOK_NETWORKS = []
    assert "private or loopback" in deliver_a_sale().last_error
    assert len(receiver.heard) == 1


def test_no_proxy_is_taken_from_the_environment(receiver, webhook, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as silent:
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{silent.server_port}")
        monkeypatch.setenv("no_proxy", "")
        assert deliver_a_sale().delivered_at


def test_an_endless_body_is_not_read(receiver, webhook):
    receiver.status, receiver.floods = 200, True
    assert deliver_a_sale().delivered_at


def test_a_dripping_answer_is_cut_off_and_its_webhook_rests(receiver, webhook, monkeypatch):
    monkeypatch.setattr(transport, "SECONDS", 0.3)
    receiver.drips = True
    assert "No answer within" in deliver_a_sale().last_error
    assert deliver_a_sale().attempts == 0


def test_https_checks_the_certificate_against_the_hosts_name(receiver, webhook, monkeypatch, tmp_path):
    key, name, now = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Books"), timezone.now()
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("books.invalid")]), critical=False)
    pem = serialization.Encoding.PEM
    certificate = builder.sign(key, hashes.SHA256()).public_bytes(pem)
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "pem").write_bytes(certificate + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "pem")
    receiver.socket = context.wrap_socket(receiver.socket, server_side=True)
    monkeypatch.setattr(targets, "look_up", lambda host: ["127.0.0.1"])

    def outcome(host):
        Delivery.objects.all().delete()
        Webhook.objects.update(url=f"https://{host}:{receiver.server_port}/", paused_until=now)
        return deliver_a_sale().log.get().outcome

    assert "certificate was refused" in outcome("books.invalid")
    monkeypatch.setattr(transport, "_tls", lambda: ssl.create_default_context(cadata=certificate.decode()))
    assert "mismatch" in outcome("other.invalid")
    assert outcome("books.invalid") == "Answered 204."


def test_a_manager_adds_tests_and_removes_a_webhook(receiver, staff_client, settings):
    form = {"key": uuid4(), "url": receiver.url, "kinds": ["day.closed"]}
    allowed, settings.WEBHOOK_NETWORKS = settings.WEBHOOK_NETWORKS, []
    assert "STEELWHEEL_WEBHOOK_NETWORKS" in staff_client.post("/integrations/webhooks/", form).text
    settings.WEBHOOK_NETWORKS = allowed
    [page] = {staff_client.post("/integrations/webhooks/", form)["Location"] for _ in range(2)}
    old = Webhook.objects.get().secret
    for action in ("secret", "test"):
        staff_client.post(f"{page}{action}/")
    tasks.deliver()
    webhook = Webhook.objects.get()
    assert [message["type"] for message in verified(receiver, webhook)] == ["webhook.test"] and webhook.secret != old
    staff_client.post(f"{page}remove/")
    assert not Webhook.objects.exists()
    logged = str(list(LogEntry.objects.values()))
    assert Action.WEBHOOK_REMOVED in logged and "hush" not in logged and "whsec" not in logged


def test_the_page_shows_the_next_try_that_the_receiver_asked_for(receiver, webhook, staff_client):
    receiver.status, receiver.wait = 429, "3600"
    with time_machine.travel(timezone.now(), tick=False):
        deliver_a_sale()
        page = staff_client.get(webhook.get_absolute_url()).text
        assert f"Next try at {timezone.now() + timedelta(hours=1):%H:%M}." in page


@pytest.mark.parametrize(
    ("status", "is_off", "said"),
    [
        (500, False, "They are on their way again."),
        (500, True, "This webhook is off, so nothing was sent."),
        (204, False, "No failed delivery is left to send."),
    ],
)
def test_failures_are_on_their_way_again_only_if_they_are(receiver, webhook, staff, staff_client, status, is_off, said):
    receiver.status = status
    deliver_a_sale()
    if is_off:
        services.switch_off(webhook=webhook, actor=staff)
    assert said in staff_client.post(f"{webhook.get_absolute_url()}failed/", follow=True).text
    tasks.deliver()
    assert len(receiver.heard) == 1 + ("again" in said)
