"""Turning events into deliveries, and making them as Standard Webhooks says."""

import time
from datetime import timedelta
from http import HTTPStatus
from uuid import UUID, uuid4

import msgspec
import standardwebhooks
from django.conf import settings
from django.db import transaction

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.clock.retries import BACKOFF, Undelivered, deliver_in_turn
from casino.core.db.locks import one_at_a_time
from casino.core.errors import FailedCheck, Refused
from casino.notifications import outbox
from casino.notifications.models import Event
from casino.notifications.outbound import attempts
from casino.notifications.outbound.transport import Answer
from casino.players.actors import SYSTEM
from casino.players.roles import Can
from casino.players.selectors import staff_who
from casino.room.models import Room

from .models import Attempt, Delivery, Webhook

EVENTS_AT_ONCE = 500
KEEP = timedelta(days=30)
CHIPS = ("amount", "fee")  # the names in an event's data that get a money value


def create_deliveries() -> None:
    """Makes a delivery of each event for every webhook that wanted it when it happened, and deletes the event."""
    if not Event.objects.exists():
        return
    with one_at_a_time("events"):
        events, room = list(Event.objects.order_by("pk")[:EVENTS_AT_ONCE]), Room.current()
        Delivery.objects.bulk_create(
            delivery_of(event, webhook, room)
            for webhook in Webhook.objects.select_for_update(no_key=True).order_by("pk")
            for event in events
            if event.kind in webhook.kinds and event.at >= webhook.created_at
        )
        Event.objects.filter(pk__in=[event.pk for event in events]).delete()


def delivery_of(event: Event, webhook: Webhook, room: Room, key: UUID | None = None) -> Delivery:
    amounts = {name: event.data[name] for name in CHIPS if name in event.data}
    money = {"money" if name == "amount" else f"{name}_money": room.money(chips) for name, chips in amounts.items()}
    body = msgspec.json.encode({"type": event.kind, "timestamp": event.at, "data": money | event.data}, order="sorted")
    message_id, now = f"msg_{(key or uuid4()).hex}", room_time.now()
    return Delivery(webhook=webhook, message_id=message_id, kind=event.kind, body=body.decode(), next_attempt_at=now)


def send_due() -> None:
    ready = Delivery.objects.filter(webhook__why_off="", webhook__paused_until__lte=room_time.now())
    deliver_in_turn(ready.select_related("webhook"), _attempt)


def forget_old() -> None:
    old = Delivery.objects.filter(created_at__lt=room_time.now() - KEEP)
    Delivery.objects.filter(pk__in=list(old.values_list("pk", flat=True)[:5000])).delete()


def signed_headers(delivery: Delivery) -> dict[str, str]:
    signer, now = standardwebhooks.Webhook(delivery.webhook.secret), room_time.system_now()
    return {
        "Content-Type": "application/json",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": signer.sign(delivery.message_id, now, delivery.body),
    }


def _attempt(delivery: Delivery) -> None:
    began, webhook = time.monotonic(), delivery.webhook
    try:
        headers = signed_headers(delivery)
    except (Refused, FailedCheck) as reason:  # its secret cannot be read
        answer = Answer(0, str(reason))
    else:
        answer = attempts.post(webhook.url, delivery.body.encode(), headers, allowed=settings.WEBHOOK_NETWORKS)
    milliseconds = round((time.monotonic() - began) * 1000)
    Attempt.objects.create(delivery=delivery, outcome=answer.outcome, milliseconds=milliseconds)
    if answer.accepted:
        return
    if until := attempts.paused_until(answer):
        Webhook.objects.filter(pk=webhook.pk).update(paused_until=until)
    if answer.status == HTTPStatus.GONE:
        _switch_off(delivery, "answered 410 Gone")
    elif delivery.attempts >= len(BACKOFF) and not _has_accepted_any_since(delivery):
        _switch_off(delivery, "has taken nothing for a day and a half")
    raise Undelivered(answer.outcome)


def _has_accepted_any_since(delivery: Delivery) -> bool:
    return delivery.webhook.deliveries.filter(delivered_at__gt=delivery.created_at).exists()


@transaction.atomic
def _switch_off(delivery: Delivery, fault: str) -> None:
    webhook, why = delivery.webhook, f"It {fault}."
    if Webhook.objects.filter(pk=webhook.pk, why_off="").update(why_off=why):
        entry = log.record(actor=SYSTEM, action=Action.WEBHOOK_DISABLED, target=webhook, why=why)
        text = f"A webhook {fault}, and is switched off."
        outbox.notify_all(staff_who(Can.MANAGE_API_KEYS), text, webhook.get_absolute_url(), key=f"webhook:{entry.pk}")
