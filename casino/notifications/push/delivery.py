"""Sending pushes. Threads wait for the push services, and only the caller's touches the database."""

import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import timedelta
from functools import cache, partial
from http import HTTPStatus
from math import ceil
from typing import NamedTuple

import msgspec
from django.conf import settings
from django.db.models import F
from django.templatetags.static import static

from casino.clock import retries, room_time
from casino.clock.retries import ROUND_SECONDS, Undelivered
from casino.notifications.outbound import attempts, targets
from casino.notifications.outbound.transport import Answer
from casino.players.mentions import named
from casino.room.models import Room

from . import web_push
from .models import Push, Subscription, Topic

THREADS = 16  # more than one player has browsers, so that nobody's silent addresses can take them all
AT_ONCE = 32
SECONDS = 5
# While a push is computed, an embedded room's interpreter cannot deal. So the sender rests this many times as long as
# it took to encrypt one, which is about a quarter of its work. On a slow or a busy machine it thus sends fewer.
REST_TIMES = 30
SHORTEST_REST, LONGEST_REST = 0.01, 0.1
GATHER_SECONDS = 0.25  # for answers, which are then stored together
LONGEST_TEXT = 400  # characters, which fit a message's 4,096 bytes however they are encoded
KEEP = timedelta(days=1)  # after it expires
# The browser has unsubscribed.
DEAD = {HTTPStatus.NOT_FOUND, HTTPStatus.GONE}

_sending = threading.Lock()  # so that a backlog takes one of a worker's threads, and not all


class Round(NamedTuple):
    """What the pushes of a few seconds share."""

    key: str
    title: str
    icon: str
    resolve: targets.Resolver  # which looks each host up once


def send_due() -> None:
    if not Push.objects.filter(next_attempt_at__lte=room_time.now()).exists() or not _sending.acquire(blocking=False):
        return
    try:
        with ThreadPoolExecutor(THREADS, "push") as threads:
            _send_round(threads)
    finally:
        _sending.release()


def forget_old() -> None:
    """Also the subscriptions that ended when their players were signed out everywhere."""
    old = Push.objects.filter(expires_at__lt=room_time.now() - KEEP)
    Push.objects.filter(pk__in=list(old.values_list("pk", flat=True)[:5000])).delete()
    Subscription.objects.exclude(sign_outs=F("player__sign_outs")).delete()


def _send_round(threads: ThreadPoolExecutor) -> None:
    stop = time.monotonic() + ROUND_SECONDS
    shared = Round(web_push.server_key(), Room.current().name, static("casino/icon-192.png"), cache(targets.look_up))
    sent: dict[Future[Answer], Push] = {}
    while True:
        if time.monotonic() < stop:
            for push in _claim(besides=sent.values()):
                sent[_start(threads, push, shared)] = push
        if not sent:
            return
        answered = {sent.pop(each): each for each in wait(sent, GATHER_SECONDS).done}
        retries.record_all({push: partial(_record_answer, push, answer) for push, answer in answered.items()})


def _claim(besides: Collection[Push]) -> list[Push]:
    """One at a time for each browser, since an answer may pause or end it. Those that expire first go first."""
    now = room_time.now()
    due = Push.objects.filter(next_attempt_at__lte=now).exclude(subscription__in=[p.subscription_id for p in besides])
    if late := list(due.filter(expires_at__lte=now).values_list("pk", flat=True)[:1000]):
        Push.objects.filter(pk__in=late).update(next_attempt_at=None)
    ready = due.still_wanted().filter(expires_at__gt=now, subscription__paused_until__lte=now)
    first: dict[int, Push] = {}
    for push in ready.select_related("subscription").order_by("expires_at", "pk")[: AT_ONCE - len(besides)]:
        first.setdefault(push.subscription_id, push)
    return retries.claim_all(list(first.values()))


def _start(threads: ThreadPoolExecutor, push: Push, shared: Round) -> Future[Answer]:
    began = time.monotonic()
    try:
        request = _prepare_request(push, shared)
    except Exception as error:  # which fails this push alone
        failed: Future[Answer] = Future()
        failed.set_exception(error)
        return failed
    took = time.monotonic() - began
    answer = threads.submit(request)
    time.sleep(min(max(REST_TIMES * took, SHORTEST_REST), LONGEST_REST))
    return answer


def _prepare_request(push: Push, shared: Round) -> Callable[[], Answer]:
    """Encrypts and signs it, and returns the request that is left to make."""
    text, address = named(push.text), push.subscription.address
    message = {
        "title": shared.title,
        "text": text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…",
        "link": push.link,
        "tag": f"turn:{push.link}" if push.topic == Topic.TURN else push.key,  # a newer one with this tag replaces it
        "icon": shared.icon,
    }
    seconds = max(ceil((push.expires_at - room_time.now()).total_seconds()), 0)
    headers = web_push.headers(shared.key, address, seconds=seconds, urgent=push.topic != Topic.REQUEST)
    body = web_push.encrypt(msgspec.json.encode(message), address)
    return partial(
        attempts.post,
        address.endpoint,
        body,
        headers,
        allowed=settings.PUSH_NETWORKS,
        seconds=SECONDS,
        resolve=shared.resolve,
    )


def _record_answer(push: Push, future: Future[Answer]) -> None:
    if (answer := future.result()).accepted:
        return
    subscription = Subscription.objects.filter(digest=push.subscription.digest)  # unless it has a new address by now
    if answer.status in DEAD:
        subscription.delete()
    elif until := attempts.paused_until(answer):
        subscription.update(paused_until=until)
    raise Undelivered(answer.outcome, final=answer.refused)
