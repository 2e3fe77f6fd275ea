"""What a manager does to webhooks. An address may hold a token, so the log has only its host."""

from collections.abc import Collection
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.errors import Refused
from casino.notifications.models import Event
from casino.notifications.outbound import targets
from casino.players.access import require
from casino.players.actors import SYSTEM
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from . import delivery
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
    return webhook if new else webhook.as_repeat()


@transaction.atomic
def switch_off(*, webhook: Webhook, actor: Player) -> bool:
    if switched := _row(webhook, actor).filter(why_off="").update(why_off="A manager switched it off."):
        log.record(actor=actor, action=Action.WEBHOOK_DISABLED, target=webhook)
    return bool(switched)


@transaction.atomic
def switch_on(*, webhook: Webhook, actor: Player) -> bool:
    if switched := _row(webhook, actor).exclude(why_off="").update(why_off="", paused_until=room_time.now()):
        log.record(actor=actor, action=Action.WEBHOOK_ENABLED, target=webhook)
    return bool(switched)


@transaction.atomic
def change_secret(*, webhook: Webhook, actor: Player, replaces: str = "") -> bool:
    """`replaces` is the version that was shown, so that a repeat does not discard a secret already handed out."""
    if replaces and replaces != _locked(webhook, actor).secret_version:
        return False
    _row(webhook, actor).update(encrypted_secret=new_secret())
    log.record(actor=actor, action=Action.WEBHOOK_SECRET_CHANGED, target=webhook)
    return True


@transaction.atomic
def replace_lost_secret(*, webhook_id: int) -> None:
    """Gives the webhook a new secret and switches it off, since its receiver does not know that secret yet."""
    why = "Its secret was lost in a restore. Give the new one to the receiver."
    Webhook.objects.filter(pk=webhook_id).update(encrypted_secret=new_secret(), why_off=why)
    log.record(actor=SYSTEM, action=Action.WEBHOOK_SECRET_CHANGED, target=Webhook(pk=webhook_id))


@transaction.atomic
def remove(*, webhook: Webhook, actor: Player) -> bool:
    if row := _row(webhook, actor).select_for_update().first():
        log.record(actor=actor, action=Action.WEBHOOK_REMOVED, target=webhook)
        row.delete()
    return row is not None


@transaction.atomic
def send_test(*, webhook: Webhook, actor: Player, request: UUID | None = None) -> bool:
    _require_on(webhook, actor)
    test = delivery.delivery_of(Event(kind=TEST, data={}), webhook, Room.current(), request)
    if webhook.deliveries.filter(message_id=test.message_id).exists():
        return False
    _row(webhook, actor).update(paused_until=room_time.now())
    test.save()
    return True


def redeliver_failed(*, webhook: Webhook, actor: Player) -> bool:
    return redeliver(webhook=webhook, deliveries=webhook.deliveries.exclude(last_error=""), actor=actor)


@transaction.atomic
def redeliver(*, webhook: Webhook, deliveries: QuerySet[Delivery], actor: Player) -> bool:
    """Sends again those that have been tried, each with the same id and body and a full round of retries."""
    _require_on(webhook, actor)
    tried = deliveries.exclude(attempts=0)
    if count := tried.update(attempts=0, next_attempt_at=room_time.now(), delivered_at=None, last_error=""):
        _row(webhook, actor).update(paused_until=room_time.now())
        log.record(actor=actor, action=Action.WEBHOOK_REDELIVERED, target=webhook, after={"deliveries": count})
    return bool(count)


def _require_on(webhook: Webhook, actor: Player) -> None:
    if _locked(webhook, actor).why_off:
        raise Refused("This webhook is off, so nothing was sent. Switch it on first.")


def _locked(webhook: Webhook, actor: Player) -> Webhook:
    if row := _row(webhook, actor).select_for_update(no_key=True).first():
        return row
    raise Refused("That webhook has been removed.")


def _row(webhook: Webhook, actor: Player) -> QuerySet[Webhook]:
    require(actor, Can.MANAGE_API_KEYS)
    return Webhook.objects.filter(pk=webhook.pk)
