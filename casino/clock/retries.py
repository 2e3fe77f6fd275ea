"""Delivering things to the outside world, at least once each. A retry is a column, so it outlives any process."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from functools import partial
from typing import TypeVar

from django.db import models, transaction

from casino.clock import room_time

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


def deliver_due(rows: models.QuerySet[R], send: Callable[[R], None]) -> None:
    """Calls `send`, outside any transaction, for those that are due. Any number of workers may do so at once.

    Each attempt is claimed by booking the next, so one that dies halfway is simply made again.
    """
    stop = time.monotonic() + ROUND_SECONDS
    for row in rows.filter(next_attempt_at__lte=room_time.now()).order_by("next_attempt_at", "pk")[:BATCH]:
        if time.monotonic() > stop:
            return
        if _claim(row):
            record_all({row: partial(send, row)})


def deliver_in_turn(rows: models.QuerySet[R], send: Callable[[R], None]) -> None:
    """Like `deliver_due`, but reads each row just before its attempt, since an answer may pause its receiver."""
    stop = time.monotonic() + ROUND_SECONDS
    due = rows.filter(next_attempt_at__lte=room_time.now()).order_by("next_attempt_at", "pk")
    for pk in due.values_list("pk", flat=True)[:BATCH]:
        if time.monotonic() < stop:
            deliver_due(rows.filter(pk=pk), send)


def claim_all(rows: Sequence[R]) -> list[R]:
    """For a sender that makes many attempts at once. Returns the rows that no other worker has claimed."""
    if not rows:
        return []
    with transaction.atomic():
        return [row for row in sorted(rows, key=lambda row: row.pk) if _claim(row)]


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


def _claim(row: Retried) -> bool:
    unclaimed = _stored(row).filter(next_attempt_at=row.next_attempt_at)
    row.next_attempt_at = room_time.now() + BACKOFF[row.attempts] if row.attempts < len(BACKOFF) else None
    return bool(unclaimed.update(attempts=row.attempts + 1, next_attempt_at=row.next_attempt_at))


def _stored(*rows: R) -> models.QuerySet[R]:
    return type(rows[0])._default_manager.filter(pk__in=[row.pk for row in rows])
