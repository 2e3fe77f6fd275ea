"""Delivering things to the outside world, at least once each. A retry is a column, so it outlives any process."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from functools import partial
from typing import TypeVar

from django.db import models

from casino.clock import room_time
from casino.clock.conditions import Condition, reached

logger = logging.getLogger(__name__)

BACKOFF = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 300, 600, 1200)]
BATCH = 100
ROUND_SECONDS = 10  # after which no more attempts begin, so that other slow work gets its turn


class Undelivered(Exception):
    """An attempt failed. The message is kept, so it names no person."""

    def __init__(self, reason: str, *, final: bool = False) -> None:
        super().__init__(reason)
        self.final = final


class Retried(models.Model):
    """Set `next_attempt_at` to queue it. It is empty again once delivered or given up."""

    attempts = models.PositiveSmallIntegerField(default=0, editable=False)
    next_attempt_at = models.DateTimeField(null=True, db_index=True, editable=False)
    delivered_at = models.DateTimeField(null=True, editable=False)
    last_error = models.CharField(max_length=200, blank=True, editable=False)

    class Meta:
        abstract = True


R = TypeVar("R", bound=Retried)


def any_due(model: type[Retried]) -> Condition:
    return reached(model, "next_attempt_at")


def deliver_due(rows: models.QuerySet[R], send: Callable[[R], None]) -> None:
    """Calls `send`, outside any transaction, for those that are due. Any number of workers may do so at once.

    Each attempt is claimed by booking the next, so one that dies halfway is simply made again.
    """
    stop = time.monotonic() + ROUND_SECONDS
    for row in rows.filter(next_attempt_at__lte=room_time.now()).order_by("next_attempt_at", "pk")[:BATCH]:
        if time.monotonic() > stop:
            return
        if claim_all([row]):
            record_all({row: partial(send, row)})


def deliver_in_turn(rows: models.QuerySet[R], send: Callable[[R], None]) -> None:
    """Like `deliver_due`, but reads each row just before its attempt, since an answer may pause its receiver."""
    stop = time.monotonic() + ROUND_SECONDS
    due = rows.filter(next_attempt_at__lte=room_time.now()).order_by("next_attempt_at", "pk")
    for pk in due.values_list("pk", flat=True)[:BATCH]:
        if time.monotonic() < stop:
            deliver_due(rows.filter(pk=pk), send)


def claim_all(rows: Sequence[R]) -> list[R]:
    """Books each row's next attempt, and returns those that no other worker claimed first.

    Rows that were queued together take one statement, so that SQLite's one write lock is held only briefly.
    """
    alike, claimed = defaultdict(list), []
    for row in rows:
        alike[row.attempts, row.next_attempt_at].append(row)
    for (attempts, due), group in alike.items():
        again = room_time.now() + BACKOFF[attempts] if attempts < len(BACKOFF) else None
        count = _stored(*group).filter(next_attempt_at=due).update(attempts=attempts + 1, next_attempt_at=again)
        if 0 < count < len(group):
            ours = set(_stored(*group).filter(next_attempt_at=again).values_list("pk", flat=True))
            group = [row for row in group if row.pk in ours]
        for row in group if count else ():
            row.next_attempt_at = again
            claimed.append(row)
    return claimed


def record_all(attempts: Mapping[R, Callable[[], None]]) -> None:
    """Stores what became of claimed rows. Each one's function returns if it was delivered, and otherwise raises."""
    delivered = []
    for row, attempt in attempts.items():
        try:
            attempt()
        except Exception as error:
            known = isinstance(error, Undelivered)
            reason = str(error)[:200] if known else type(error).__name__  # any other message may hold an address
            logger.warning("Could not deliver %s %s: %s", row._meta.verbose_name, row.pk, reason)
            final = isinstance(error, Undelivered) and error.final
            _stored(row).update(last_error=reason, next_attempt_at=None if final else row.next_attempt_at)
        else:
            delivered.append(row)
    if delivered:
        _stored(*delivered).update(delivered_at=room_time.now(), next_attempt_at=None, last_error="")


def _stored(*rows: R) -> models.QuerySet[R]:
    return type(rows[0])._default_manager.filter(pk__in=[row.pk for row in rows])
