"""Queueing pushes. Their text shows on locked screens, so it never holds a card."""

from collections.abc import Collection, Iterable
from datetime import datetime

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet

from casino.clock import room_time
from casino.core.db import sql
from casino.core.db.prepared import Prepared

from .models import LIFETIMES, Push, Subscription, Topic

TARGET = "push_push (subscription_id, key, topic, text, link, expires_at, next_attempt_at, attempts, last_error)"
BATCH = 1000


def push_to(
    player_ids: Collection[int], topic: Topic, text: str, link: str, *, key: str, until: datetime | None = None
) -> None:
    """Written in the caller's transaction, once for each key and each browser of those who want the topic."""
    browsers = Prepared(_yet_to_be_told, player_ids, key, room_time.certain(), topic=topic)
    until = until or room_time.now() + LIFETIMES[topic]
    add(browsers, topic, text, link, key=key, until=until)


def _yet_to_be_told(player_ids: Collection[int], key: str, now: datetime, topic: Topic) -> QuerySet[Subscription, int]:
    told = Exists(Push.objects.filter(subscription=OuterRef("pk"), key=key))
    subscriptions = Subscription.objects.wanting(topic, now).filter(~told, player__in=player_ids)
    return subscriptions.order_by("pk").values_list("pk", flat=True)


def add(subscription_ids: Iterable[int], topic: str, text: str, link: str, *, key: str, until: datetime) -> None:
    """In plain SQL: building a model for each browser would hold SQLite's write lock many times as long."""
    now, expires = map(connection.ops.adapt_datetimefield_value, (room_time.now(), until))
    rows = [(pk, key, str(topic), text, link, expires, now, 0, "") for pk in subscription_ids]
    for start in range(0, len(rows), BATCH):
        sql.insert(TARGET, rows[start : start + BATCH], skip_conflicts=True)
