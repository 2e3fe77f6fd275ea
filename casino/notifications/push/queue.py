"""Queueing pushes. Their text shows on locked screens, so it never holds a card."""

from collections.abc import Collection, Iterable
from datetime import datetime

from django.db import connection

from casino.clock import room_time
from casino.core.db import sql

from .models import LIFETIMES, Subscription, Topic

TARGET = "push_push (subscription_id, key, topic, text, link, expires_at, next_attempt_at, attempts, last_error)"
BATCH = 1000


def push_to(
    player_ids: Collection[int], topic: Topic, text: str, link: str, *, key: str, until: datetime | None = None
) -> None:
    """Written in the caller's transaction, once for each key and each browser of those who want the topic."""
    subscriptions = Subscription.objects.wanting(topic).filter(player__in=player_ids).exclude(pushes__key=key)
    until = until or room_time.now() + LIFETIMES[topic]
    add(subscriptions.order_by("pk").values_list("pk", flat=True), topic, text, link, key=key, until=until)


def add(subscription_ids: Iterable[int], topic: str, text: str, link: str, *, key: str, until: datetime) -> None:
    """In plain SQL: building a model for each browser would hold SQLite's write lock many times as long."""
    now, expires = map(connection.ops.adapt_datetimefield_value, (room_time.now(), until))
    rows = [(pk, key, str(topic), text, link, expires, now, 0, "") for pk in subscription_ids]
    for start in range(0, len(rows), BATCH):
        sql.insert(TARGET, rows[start : start + BATCH], skip_conflicts=True)
