"""Queueing pushes. Their text shows on locked screens, so it never holds a card."""

from collections.abc import Collection, Iterable
from datetime import datetime

from casino.clock import room_time

from .models import LIFETIMES, Push, Subscription, Topic


def push_to(
    player_ids: Collection[int], topic: Topic, text: str, link: str, *, key: str, until: datetime | None = None
) -> None:
    """Written in the caller's transaction, once for each key and each browser of those who want the topic."""
    subscriptions = Subscription.objects.wanting(topic).filter(player__in=player_ids).exclude(pushes__key=key)
    until = until or room_time.now() + LIFETIMES[topic]
    add(subscriptions.order_by("pk").values_list("pk", flat=True), topic, text, link, key=key, until=until)


def add(subscription_ids: Iterable[int], topic: str, text: str, link: str, *, key: str, until: datetime) -> None:
    fields = {"key": key, "topic": topic, "text": text, "link": link, "expires_at": until}
    now = room_time.now()
    pushes = [Push(subscription_id=pk, next_attempt_at=now, **fields) for pk in subscription_ids]
    Push.objects.bulk_create(pushes, ignore_conflicts=True)
