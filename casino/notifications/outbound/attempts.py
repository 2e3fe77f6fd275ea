"""One attempt to reach an address that somebody typed or a browser gave: for a webhook, a push or a chat app."""

import re
from collections.abc import Collection
from datetime import datetime, timedelta

from django.utils.http import parse_http_date_safe

from casino.clock import room_time
from casino.clock.retries import Undelivered
from casino.core.errors import Refused

from . import targets, transport
from .transport import Answer

PAUSE = timedelta(seconds=30)  # so that one silent receiver cannot take all of the slow queue's time
LONGEST_PAUSE = timedelta(hours=1)
OVERLOADED = {429, 502, 503, 504}


def post(
    url: str,
    body: bytes,
    headers: dict[str, str],
    *,
    allowed: Collection[str],
    seconds: float = 0,
    read: int = 0,
    resolve: targets.Resolver | None = None,
) -> Answer:
    """Checks the address afresh, since its host may have moved. It touches no database, and raises no failure."""
    try:
        target = targets.check(url, allowed, resolve or targets.look_up)
        return transport.post(target, body, {"User-Agent": "Steelwheel", **headers}, seconds, read)
    except (Refused, Undelivered) as reason:
        return Answer(0, str(reason)[:200])


def paused_until(answer: Answer, retry_after: str = "") -> datetime | None:
    """Until when a silent or overloaded receiver is sent nothing. `retry_after` is for one that has no such header."""
    if answer.status and answer.status not in OVERLOADED:
        return None
    return room_time.now() + max(wait_of(retry_after or answer.headers.get("retry-after", "")), PAUSE)


def wait_of(retry_after: str) -> timedelta:
    """Reads a number of seconds or a date."""
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", retry_after):
        seconds = float(retry_after)
    else:
        seconds = (parse_http_date_safe(retry_after) or 0) - room_time.system_now().timestamp()
    return min(timedelta(seconds=max(seconds, 0)), LONGEST_PAUSE)
