"""What a manager does to webhooks. An address may hold a token, so the log has only its host."""

from collections.abc import Collection
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.notifications.models import Event
from casino.players.access import require
from casino.players.actors import SYSTEM
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from . import delivery, targets
from .models import Delivery, Webhook, new_secret

TEST = "webhook.test"


def add(*, url: str, kinds: Collection[str], request: UUID, actor: Player) -> Webhook:
    require(actor, Can.MANAGE_API_KEYS)
    target = targets.check(url, settings.WEBHOOK_NETWORKS, targets.look_up)
    with transaction.atomic():
        details = {"url": url, "kinds": list(kinds), "encrypted_secret": new_secret()}
        webhook, new = Webhook.objects.get_or_create(request=request, defaults=details)
        if new:
            facts = {"host": target.host, "events": webhook.kinds}
            log.record(actor=actor, action=Action.WEBHOOK_ADDED, target=webhook, after=facts)
    return webhook


@transaction.atomic
def switch_off(*, webhook: Webhook, actor: Player) -> None:
    if _row(webhook, actor).filter(why_off="").update(why_off="A manager switched it off."):
        log.record(actor=actor, action=Action.WEBHOOK_DISABLED, target=webhook)


@transaction.atomic
def switch_on(*, webhook: Webhook, actor: Player) -> None:
    if _row(webhook, actor).exclude(why_off="").update(why_off="", paused_until=room_time.now()):
        log.record(actor=actor, action=Action.WEBHOOK_ENABLED, target=webhook)


@transaction.atomic
def change_secret(*, webhook: Webhook, actor: Player) -> None:
    _row(webhook, actor).update(encrypted_secret=new_secret())
    log.record(actor=actor, action=Action.WEBHOOK_SECRET_CHANGED, target=webhook)


@transaction.atomic
def replace_lost_secret(*, webhook_id: int) -> None:
    """Gives the webhook a new secret and switches it off, since its receiver does not know that secret yet."""
    why = "Its secret was lost in a restore. Give the new one to the receiver."
    Webhook.objects.filter(pk=webhook_id).update(encrypted_secret=new_secret(), why_off=why)
    log.record(actor=SYSTEM, action=Action.WEBHOOK_SECRET_CHANGED, target=Webhook(pk=webhook_id))


@transaction.atomic
def remove(*, webhook: Webhook, actor: Player) -> None:
    if row := _row(webhook, actor).select_for_update().first():
        log.record(actor=actor, action=Action.WEBHOOK_REMOVED, target=webhook)
        row.delete()


@transaction.atomic
def send_test(*, webhook: Webhook, actor: Player) -> None:
    _row(webhook, actor).update(paused_until=room_time.now())
    delivery.delivery_of(Event(kind=TEST, data={}), webhook, Room.current()).save()


def redeliver_failed(*, webhook: Webhook, actor: Player) -> None:
    redeliver(webhook=webhook, deliveries=webhook.deliveries.exclude(last_error=""), actor=actor)


@transaction.atomic
def redeliver(*, webhook: Webhook, deliveries: QuerySet[Delivery], actor: Player) -> None:
    """Sends deliveries again, each with the same id and body and a full round of retries."""
    _row(webhook, actor).update(paused_until=room_time.now())
    if count := deliveries.update(attempts=0, next_attempt_at=room_time.now(), delivered_at=None, last_error=""):
        log.record(actor=actor, action=Action.WEBHOOK_REDELIVERED, target=webhook, after={"deliveries": count})


def _row(webhook: Webhook, actor: Player) -> QuerySet[Webhook]:
    require(actor, Can.MANAGE_API_KEYS)
    return Webhook.objects.filter(pk=webhook.pk)
