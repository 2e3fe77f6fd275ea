import threading
from email import message_from_bytes, policy
from smtplib import SMTPRecipientsRefused

import pytest
from django.core.mail import EmailMessage
from django.db import transaction
from django.utils import timezone

from casino.celery import app
from casino.clock import retries
from casino.clock.beat import embedded_beat
from casino.notifications import outbox
from casino.notifications.models import Notice
from casino.room.models import Room
from tests.support.factories import make_player

pytestmark = pytest.mark.django_db


@pytest.fixture
def reader(settings):
    settings.EMAIL_URL, settings.PUBLIC_URL = "memorymail://", "https://cards.example.org"
    return make_player(email="reader@example.org", email_confirmed=True)


def fail_with(monkeypatch, error):
    def send(self):
        raise error

    monkeypatch.setattr(EmailMessage, "send", send)


def test_a_notice_is_shown_and_mailed_once(reader, client, mailoutbox):
    for _ in range(2):
        outbox.notify(reader.pk, "Your <b>seat</b>\nis ready.", "/wallet/", key="seat")
        outbox.send_mail()
    (mail,) = mailoutbox
    assert (mail.to, mail.subject) == ([reader.email], "Your <b>seat</b> is ready.")
    assert "https://cards.example.org/wallet/" in mail.body
    client.force_login(reader)
    assert "<b>1</b>" in client.get("/").text
    assert "Your &lt;b&gt;seat" in client.get("/notices/").text
    assert "<b>1</b>" not in client.get("/").text
    client.force_login(make_player())
    assert "is ready" not in client.get("/notices/").text


@pytest.mark.parametrize(
    ("configured", "name"), [("desk@example.org", 'Café "Wheel", Oakland'), ("The Desk <desk@example.org>", "The Desk")]
)
def test_mail_comes_in_the_room_s_name_unless_the_sender_has_one(reader, settings, mailoutbox, configured, name):
    settings.DEFAULT_FROM_EMAIL = configured
    room = Room.current()
    room.name = 'Café "Wheel", Oakland'
    room.save()
    outbox.notify(reader.pk, "Hello", key="k")
    outbox.send_mail()
    received = message_from_bytes(mailoutbox[0].message().as_bytes(), policy=policy.default)
    assert [(each.display_name, each.addr_spec) for each in received["From"].addresses] == [(name, "desk@example.org")]
    assert received["Auto-Submitted"] == "auto-generated"


@pytest.mark.parametrize(
    ("subject", "rest"),
    [
        ("Your account ann is ready.", " Choose its password within 14 days, and keep this link to yourself."),
        ("Cup is canceled. The power is out.", ""),
        ("St. Patrick's Day Championship of the Western Counties starts soon: Wednesday 17 March at 19:00.", ""),
    ],
)
def test_a_subject_is_whole_sentences(reader, mailoutbox, subject, rest):
    outbox.notify(reader.pk, subject + rest, key="k")
    outbox.send_mail()
    assert mailoutbox[0].subject == subject and subject + rest in mailoutbox[0].body


def test_a_notice_goes_with_its_transaction(reader):
    with transaction.atomic():
        outbox.notify(reader.pk, "Never", key="k")
        transaction.set_rollback(True)
    assert not Notice.objects.exists()


def test_who_gets_no_mail(reader, settings):
    others = [make_player(email="unconfirmed@example.org"), make_player(is_bot=True), make_player(status="closed")]
    outbox.notify_all([each.pk for each in others], "No address", key="a")
    outbox.notify(reader.pk, "Site only", key="b", mail=False)
    settings.EMAIL_URL = ""
    outbox.notify(reader.pk, "No server", key="c")
    assert list(Notice.objects.values_list("next_attempt_at", flat=True)) == [None] * 3


def test_a_failure_backs_off_and_at_last_gives_up(reader, monkeypatch, caplog):
    fail_with(monkeypatch, OSError(reader.email))
    outbox.notify(reader.pk, "Hello", key="k")
    for attempt, wait in enumerate(retries.BACKOFF, 1):
        began = timezone.now()
        outbox.send_mail()
        outbox.send_mail()
        notice = Notice.objects.get()
        assert notice.attempts == attempt and notice.next_attempt_at >= began + wait
        Notice.objects.update(next_attempt_at=began)
    outbox.send_mail()
    assert Notice.objects.values_list("next_attempt_at", "delivered_at", "last_error").get() == (None, None, "OSError")
    assert reader.email not in caplog.text


@pytest.mark.parametrize(("code", "retried"), [(450, True), (550, False)])
def test_an_address_refused_for_good_is_not_retried(reader, monkeypatch, code, retried):
    fail_with(monkeypatch, SMTPRecipientsRefused({reader.email: (code, b"")}))
    outbox.notify(reader.pk, "Hello", key="k")
    outbox.send_mail()
    assert bool(Notice.objects.get().next_attempt_at) == retried


def test_two_workers_with_the_same_batch_deliver_each_once(reader):
    for key in "ab":
        outbox.notify(reader.pk, "Hello", key=key)
    sent = []

    def overtaken(notice):
        sent.append(notice.key)
        retries.deliver_due(Notice.objects.all(), lambda other: sent.append(other.key))

    retries.deliver_due(Notice.objects.all(), overtaken)
    assert sent == ["a", "b"]


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize("queue", ["celery", "slow"])
def test_embedded_slow_work_holds_up_nothing_else(settings, queue):
    stuck, ticked = threading.Event(), threading.Event()

    @app.task(name=f"test.dawdle.{queue}", shared=False)
    def dawdle():
        stuck.set()
        ticked.wait(10)
        stuck.clear()

    @app.task(name=f"test.tick.{queue}", shared=False)
    def tick():
        if stuck.is_set():
            ticked.set()

    settings.CELERY_TASK_ALWAYS_EAGER = True
    settings.CELERY_BEAT_SCHEDULE = {
        "dawdle": {"task": dawdle.name, "schedule": 0.01, "options": {"queue": "slow"}},
        "tick": {"task": tick.name, "schedule": 0.01, "options": {"queue": queue}},
    }
    with embedded_beat(app):
        assert ticked.wait(8)
