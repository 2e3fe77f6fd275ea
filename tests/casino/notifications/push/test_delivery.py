"""Pushes to a stand-in service on loopback, which checks VAPID and decrypts."""

from datetime import timedelta
from itertools import count
from types import SimpleNamespace

import pytest
import time_machine
from django.db import connection, transaction
from django.utils import timezone

from casino.clock.retries import claim_all
from casino.notifications.outbound import targets
from casino.notifications.outbox import notify, notify_all
from casino.notifications.push import delivery, queue, services, tasks
from casino.notifications.push.models import Push, ServerKey, Subscription, Topic
from casino.players.mentions import mention
from casino.players.models import Player
from tests.support.factories import make_player


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now(), tick=False) as clock:
        yield clock


@pytest.fixture
def ann(db):
    return make_player("ann")


def ask(player, text="Look.", key="k", **options):
    notify(player.pk, text, "/notices/", key=key, **{"push": Topic.REQUEST} | options)
    tasks.send_pushes()


def test_a_notice_reaches_each_of_its_players_browsers_once(clock, turn_on, ann):
    phone, laptop, other = turn_on(ann), turn_on(ann), turn_on(make_player())
    for _ in range(2):
        ask(ann, f"{mention(ann.pk)} asks for chips ♠.")
    ask(ann, key="only on the site", push=None)
    with transaction.atomic():
        notify(ann.pk, "Undone.", key="undone", push=Topic.REQUEST)
        transaction.set_rollback(True)
    tasks.send_pushes()
    assert (phone.texts, laptop.texts, other.texts) == (["ann asks for chips ♠."], phone.texts, [])
    assert (phone.messages[0]["link"], phone.messages[0]["TTL"]) == ("/notices/", 12 * 3600)


def test_more_browsers_than_are_tried_at_once(turn_on, monkeypatch):
    monkeypatch.setattr(delivery, "AT_ONCE", 2)
    players = [make_player() for _ in range(3)]
    browsers = list(map(turn_on, players))
    for key in "ab":
        notify_all([each.pk for each in players], key, key=key, push=Topic.GAME)
    while Push.objects.exclude(next_attempt_at=None).exists():
        tasks.send_pushes()
    assert [each.texts for each in browsers] == [["a", "b"]] * 3


@pytest.mark.parametrize("character", ["🂠", "\x1f", '"'])
def test_a_long_text_is_cut_to_fit(turn_on, ann, character):
    browser = turn_on(ann)
    ask(ann, character * 5000)
    assert browser.texts == [character * 400 + "…"]


def test_the_service_refuses_another_key(turn_on, ann):
    browser = turn_on(ann)
    ServerKey.objects.all().delete()
    ask(ann)
    assert (browser.texts, Push.objects.get().last_error) == ([], "Answered 403.")


@pytest.mark.parametrize("status", [404, 410])
def test_a_dead_subscription_is_dropped(turn_on, ann, status):
    dead, alive = turn_on(ann), turn_on(ann)
    dead.status = status
    notify(ann.pk, "First.", key="first", push=Topic.REQUEST)
    ask(ann)
    assert (dead.requests, len(alive.texts), Subscription.objects.count()) == (1, 2, 1)


@pytest.mark.parametrize(("status", "texts"), [(500, ["Look."]), (400, []), (413, []), (301, [])])
def test_a_failure_is_tried_again_and_a_refusal_is_not(clock, turn_on, ann, status, texts):
    browser = turn_on(ann)
    browser.status = status
    ask(ann)
    assert "did not get through" in browser.client.get("/accounts/push/").text
    browser.status = 201
    clock.shift(61)
    tasks.send_pushes()
    assert browser.texts == texts


def test_a_rate_limit_holds_back_everything_for_that_browser(clock, turn_on, ann):
    browser = turn_on(ann)
    browser.status, browser.retry_after = 429, "120"
    ask(ann)
    browser.status = 201
    clock.shift(119)
    ask(ann, "And this.", key="second")
    assert browser.requests == 1
    clock.shift(1)
    tasks.send_pushes()
    assert browser.texts == ["Look.", "And this."]


def test_a_silent_service_is_given_up_on_and_paused(clock, turn_on, ann, monkeypatch):
    monkeypatch.setattr(delivery, "SECONDS", 0.2)
    turn_on(ann).hangs = True
    ask(ann)
    ask(ann, key="second")
    tried = Push.objects.order_by("pk").values_list("attempts", "last_error")
    assert list(tried) == [(1, "No answer within 0.2 seconds."), (0, "")]


def test_a_silent_service_holds_up_nobody_else(turn_on, ann, service, monkeypatch):
    """The silence lasts until the other browser has had both its messages."""
    turn_on(ann).hangs, other, take = True, turn_on(ann), service.take
    monkeypatch.setattr(delivery, "SECONDS", 60)
    monkeypatch.setattr(service, "take", lambda *request: (other.texts and service.over.set()) or take(*request))
    notify(ann.pk, "First.", key="first", push=Topic.REQUEST)
    ask(ann)
    assert other.texts == ["First.", "Look."]
    assert not Push.objects.filter(last_error__contains="within").exists()


def test_stale_news_is_not_sent_and_is_forgotten(clock, turn_on, ann):
    browser = turn_on(ann)
    browser.status = 500
    ask(ann, until=timezone.now() + timedelta(seconds=30))
    clock.shift(61)
    tasks.send_pushes()
    assert (browser.requests, Push.objects.get().next_attempt_at) == (1, None)
    clock.shift(timedelta(days=1))
    delivery.forget_old()
    assert not Push.objects.exists()


def test_the_address_is_checked_again_for_each_push(turn_on, ann, settings):
    browser = turn_on(ann)
    settings.PUSH_NETWORKS = []
    ask(ann)
    assert browser.requests == 0 and "private or loopback" in Push.objects.get().last_error


def test_nobody_on_a_break_is_called_to_a_game(turn_on, ann):
    browser = turn_on(ann)
    Player.objects.filter(pk=ann.pk).update(break_until=timezone.now() + timedelta(days=1))
    for topic in Topic:
        ask(ann, topic.value, key=topic.value, push=topic)
    assert browser.texts == ["request"]


def test_an_idle_room_asks_one_question(db, django_assert_num_queries):
    with django_assert_num_queries(1):
        tasks.send_pushes()


def test_two_workers_never_claim_the_same_push(turn_on, ann):
    for _ in range(3):
        turn_on(ann)
    notify(ann.pk, "Look.", key="k", push=Topic.GAME)
    ours, theirs = list(Push.objects.order_by("pk")), list(Push.objects.order_by("pk"))
    assert claim_all(theirs[1:2]) == theirs[1:2]
    assert claim_all(ours) == [ours[0], ours[2]]
    assert claim_all(theirs[::2]) == []


def test_a_break_or_a_muted_topic_stops_what_is_already_queued(turn_on, ann):
    bob = make_player()
    anns, bobs = turn_on(ann), turn_on(bob)
    for topic in (Topic.GAME, Topic.REQUEST):
        notify_all([ann.pk, bob.pk], topic.value, key=topic.value, push=topic)
    Player.objects.filter(pk=ann.pk).update(excluded_until=timezone.now() + timedelta(days=1))
    services.choose_topics(player=bob, topics=[Topic.GAME])
    tasks.send_pushes()
    assert (anns.texts, bobs.texts) == (["request"], ["game"])


def test_a_suspension_stops_what_is_already_queued(turn_on, ann):
    browser = turn_on(ann)
    notify(ann.pk, "Queued.", key="queued", push=Topic.REQUEST)
    Player.objects.filter(pk=ann.pk).update(status=Player.Status.SUSPENDED)
    tasks.send_pushes()
    assert not browser.texts


def test_a_subscription_that_ends_as_a_push_is_queued_fails_nothing(clock, turn_on, ann, monkeypatch):
    monkeypatch.setattr(queue, "BATCH", 1)
    browser, pk = turn_on(ann), Subscription.objects.get().pk
    queue.add([pk + 1, pk, pk], Topic.GAME, "Look.", "/", key="k", until=timezone.now() + timedelta(minutes=1))
    connection.check_constraints()
    tasks.send_pushes()
    clock.shift(timedelta(days=2))
    delivery.forget_old()
    assert browser.texts == ["Look."] and not Push.objects.exists()


def test_a_round_looks_its_host_up_once(turn_on, ann, monkeypatch):
    browser, asked = turn_on(ann), []
    monkeypatch.setattr(targets, "look_up", lambda host: asked.append(host) or [host])
    notify(ann.pk, "First.", key="first", push=Topic.REQUEST)
    ask(ann)
    assert (len(browser.texts), asked) == (2, ["127.0.0.1"])


@pytest.mark.parametrize(("took", "rest"), [(0, 0.01), (0.002, 0.06), (1, 0.1)])
def test_the_sender_rests_longer_on_a_busy_machine(turn_on, ann, monkeypatch, took, rest):
    browser, rests = turn_on(ann), []
    monkeypatch.setattr(delivery, "time", SimpleNamespace(monotonic=count(0, took).__next__, sleep=rests.append))
    ask(ann)
    assert (browser.texts, rests) == (["Look."], [pytest.approx(rest)])


def test_an_address_that_cannot_be_read_fails_alone(turn_on, ann):
    turn_on(ann)
    Subscription.objects.update(encrypted_address="damaged")
    other = turn_on(ann)
    ask(ann)
    assert other.texts == ["Look."] and Push.objects.exclude(last_error="").count() == 1
