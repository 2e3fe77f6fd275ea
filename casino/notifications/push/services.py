"""What a person does about their own pushes."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.urls import reverse

from casino.clock import room_time
from casino.core.db.locks import one_at_a_time
from casino.core.errors import Refused
from casino.notifications.outbound import targets
from casino.players.models import Player

from . import devices, queue, web_push
from .models import MUTABLE, Address, AtScreen, MutedTopic, Push, Subscription

MAX_DEVICES = 10
TEST_LIFETIME = timedelta(minutes=1)
MAX_TESTS = 5  # at a time, for each browser


def subscribe(*, player: Player, address: Address, device: str, old_digest: str = "") -> Subscription:
    """A browser belongs to whoever last turned push on in it. `old_digest` is of the address that it had before."""
    _check(address)
    digest = devices.digest(address.endpoint)
    with one_at_a_time("push subscriptions"):
        Subscription.objects.filter(digest=old_digest).exclude(digest=digest).delete()
        own = Subscription.objects.current().filter(player=player)
        if (same := own.filter(digest=digest).first()) and same.address == address:
            return same.as_repeat()
        if own.exclude(digest=digest).count() >= MAX_DEVICES:
            raise Refused(f"Push is already on for {MAX_DEVICES} devices. Turn it off for one of them first.")
        Subscription.objects.filter(digest=digest).delete()
        return Subscription.objects.create(
            player=player,
            digest=digest,
            encrypted_address=address.encrypted(),
            device=device,
            sign_outs=player.sign_outs,
        )


def renew(*, player: Player, address: Address, old_digest: str) -> Subscription | None:
    """Follows a browser to its new address, with what is queued for it. It never turns push on."""
    _check(address)
    digest = devices.digest(address.endpoint)
    with one_at_a_time("push subscriptions"):
        own = Subscription.objects.current().filter(player=player)
        if not Subscription.objects.filter(digest=digest).exclude(digest=old_digest).exists():
            own.filter(digest=old_digest).update(
                digest=digest, encrypted_address=address.encrypted(), paused_until=room_time.now()
            )
        return own.filter(digest=digest).first()


def _check(address: Address) -> None:
    web_push.check_keys(address)
    try:
        targets.check(address.endpoint, settings.PUSH_NETWORKS, targets.look_up)
    except Refused:  # its reason would tell a player which names the room's own network has
        raise Refused(
            "The room cannot reach this browser's push service, which must be public and use https."
        ) from None


def unsubscribe(*, player: Player, subscription_id: int) -> bool:
    return bool(player.push_subscriptions.filter(pk=subscription_id).delete()[0])


def topics_of(player: Player) -> list[str]:
    muted = set(player.muted_topics.values_list("topic", flat=True))
    return [topic.value for topic in MUTABLE if topic not in muted]


@transaction.atomic
def choose_topics(*, player: Player, topics: Collection[str]) -> bool:
    """For all of their devices."""
    if set(topics) == set(topics_of(player)):
        return False
    player.muted_topics.all().delete()
    muted = [MutedTopic(player=player, topic=topic) for topic in MUTABLE if topic not in topics]
    MutedTopic.objects.bulk_create(muted, ignore_conflicts=True)
    return True


@transaction.atomic
def send_test(*, player: Player, subscription_id: int, request: UUID) -> bool:
    if not Subscription.objects.current().filter(player=player, pk=subscription_id).exists():
        raise Refused("Push is off for that device, so nothing was sent.")
    tests, key, now = Push.objects.filter(subscription=subscription_id, topic=""), f"test:{request}", room_time.now()
    if tests.filter(key=key).exists():
        return False
    if tests.filter(expires_at__gt=now).count() >= MAX_TESTS:
        raise Refused("That is enough tests for one minute. Try again shortly.")
    text = "This is a test. Push works on this device."
    queue.add([subscription_id], "", text, reverse("push"), key=key, until=now + TEST_LIFETIME)
    return True


def note_screen(*, player: Player, showing: bool) -> None:
    """Whether a table's page is on their screen. The page that last spoke decides."""
    if showing:
        AtScreen.objects.bulk_create(
            [AtScreen(player=player)], update_conflicts=True, update_fields=["seen_at"], unique_fields=["player"]
        )
    else:
        AtScreen.objects.filter(player=player).delete()
