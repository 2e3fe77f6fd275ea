"""Which tasks beat would send."""

from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
import time_machine
from django.utils import timezone

from casino.accounting.webhooks.models import Delivery, Webhook
from casino.clock import conditions, room_time
from casino.core.db.sqlite import checkpoints
from casino.ledger import journal
from casino.membership import self_limits
from casino.notifications.outbox import notify
from casino.notifications.push.models import Topic
from casino.ops.audit.background import ask_for_audit
from casino.ops.auto_backup.nightly import ask_for_backup
from casino.ops.tasks import checkpoint
from casino.room.models import Room
from tables.services import freeze_table
from tests.support import playing
from tests.support.beat import run_task, with_work
from tests.support.factories import make_player, make_staff, make_table, make_tournament, seat_players
from tests.support.pushes import subscribed
from tests.support.schedules import make_series

NOON = datetime(2031, 1, 3, 12, tzinfo=UTC)


@pytest.fixture
def clock(db, monkeypatch):
    """That of an empty room, with a table and a weekly game."""
    with time_machine.travel(NOON, tick=False) as clock:
        monkeypatch.setattr(room_time, "_database_time", lambda: f"CAST({room_time.system.time()} AS FLOAT)")
        make_table(name="Empty")
        make_player(chips=100)
        make_series(first_date=NOON.date() + timedelta(days=6), weekdays=[3])
        settle(clock)
        yield clock


def settle(clock):
    clock.shift(conditions.LATELY_SECONDS + 1)
    for name in ("journal", "ledger-check", "backup", "webhooks", "tick"):
        run_task(name)
    assert with_work() == set()


def test_a_resting_clock_is_sent_a_tick_that_is_overdue_or_dated_in_the_future(clock):
    clock.shift(70)
    assert with_work() == {"tick"}
    clock.shift(-80)
    assert "tick" in with_work()


def test_a_hand_keeps_the_clock_and_the_books_busy(clock):
    table = make_table()
    subscribed(seat_players(table, [500] * 3)[0])
    assert with_work() >= {"tick", "journal", "addresses"}
    run_task("tick")
    run_task("journal")
    playing.deal(table)
    playing.play(table, playing.folding)
    assert with_work() & {"tick", "turns", "ledger-check", "journal", "play"} == {"tick", "turns", "ledger-check"}
    clock.shift(120)
    assert with_work() >= {"journal", "play"}
    run_task("journal")
    run_task("play")
    assert not with_work() & {"play", "journal"}


def test_a_frozen_table_keeps_the_clock_awake(clock):
    freeze_table(table_id=make_table().pk, reason="")
    clock.shift(2)
    for _ in range(3):
        run_task("tick")
    assert "tick" in with_work()


@pytest.mark.parametrize("long", [False, True])
def test_a_long_log_calls_for_a_checkpoint_while_the_clock_rests(clock, monkeypatch, long):
    monkeypatch.setattr(checkpoints, "log_is_long", lambda: long)
    assert conditions.ask([checkpoint.only_if], room_time.time()) == [long]


def test_a_notice_calls_for_mail_and_pushes(clock, settings):
    settings.EMAIL_URL = "memorymail://"
    player = make_player(email="ann@example.com", email_confirmed=True)
    subscribed(player)
    notify(player.pk, "Look.", key="k", push=Topic.REQUEST)
    assert with_work() == {"mail", "pushes"}
    run_task("mail")
    assert with_work() == {"pushes"}


def test_a_delivery_is_work_only_while_its_webhook_is_on(clock):
    webhook = Webhook.objects.create(request=uuid4(), url="https://example.com/", kinds=[])
    Delivery.objects.create(webhook=webhook, next_attempt_at=timezone.now() + timedelta(seconds=5))
    assert with_work() == set()
    clock.shift(5)
    assert with_work() == {"webhooks"}
    Webhook.objects.update(why_off="It is gone.")
    assert with_work() == set()


def test_a_break_calls_for_unseating_and_withdrawing(clock):
    self_limits.start_break(actor=make_player(), days=183)
    assert with_work() >= {"restricted", "entrants"}
    settle(clock)


def test_a_manager_can_call_for_an_audit_and_a_backup(clock):
    ask_for_audit(actor=(manager := make_staff()))
    ask_for_backup(actor=manager)
    assert with_work() >= {"audit", "backup"}


def test_the_end_of_a_day_calls_for_the_books_and_then_for_an_audit_and_a_backup(clock):
    clock.shift(journal.DAY)
    assert "journal" in with_work()
    run_task("journal")
    clock.move_to(Room.current().day_starts(journal.open_day() + journal.DAY) - timedelta(seconds=1))
    assert not with_work() & {"journal", "audit", "backup"}
    clock.shift(1)
    assert "journal" in with_work()
    run_task("journal")
    assert with_work() & {"journal", "audit", "backup"} == {"audit", "backup"}


def test_a_tournament_lets_the_clock_rest_until_its_start(clock, settings):
    settings.CELERY_TASK_ALWAYS_EAGER = True
    make_tournament(starts_at=timezone.now() + timedelta(hours=2))
    run_task("tick")
    settle(clock)
    clock.shift(timedelta(minutes=110))
    assert "schedule" in with_work()
    run_task("schedule")
    assert with_work() == set()
    clock.shift(timedelta(minutes=9, seconds=20))
    run_task("tick")
    assert with_work() == set()
    clock.shift(10)
    assert with_work() == {"tick"}
