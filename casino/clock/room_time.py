"""The room's time: the system clock's, unless that has jumped and is not yet believed.

Servers and workers compare the database's clock with a monotonic one, and share what they find in one row.
After a jump the room keeps its old time. After a silence, in which no process was watching, it cannot tell a jump
from an outage. It takes the new time and is "waking": whatever cannot be undone waits, in case the clock is corrected.
"""

import logging
import sys
import time as system
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import wraps
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from casino.core.db import sql

logger = logging.getLogger(__name__)

JUMP_SECONDS = 60  # a smaller step is followed at once, and a shorter silence is no reason for doubt
DAY = 24 * 60 * 60
# The longer the room was down, the longer it waits to trust the clock, but never enough to miss a scheduled start.
WAKE_SECONDS, WAKE_SECONDS_A_DAY, MAX_WAKE_SECONDS = 60, 20, 600
CHECK_SECONDS = 5  # for which a process goes by its last check
SAVE_SECONDS = 65  # a resting clock saves a little more often, along with its tick
COLUMNS = "seen_at, correction, settles_at, stopped_at, version"  # of `models.TimeCheck`, as in a `Reading`


class Reading(NamedTuple):
    """One check of the database's clock. Times are the room's, in seconds since 1970."""

    now: float
    correction: float = 0  # the room's time less the system's
    settles_at: float | None = None  # while there is a doubt: when the system clock will be believed
    stopped_at: float | None = None  # while waking: the last time of which the room was certain
    version: int = 0  # counts the changes to those three


_watching = False
_latest: tuple[Reading, float] | None = None  # and the uptime at which it was taken


def time() -> float:
    """In seconds since 1970."""
    return system.time() + _offset()


def now() -> datetime:
    return timezone.now() + timedelta(seconds=_offset())


def today(zone: tzinfo | None = None) -> date:
    """By default in the current time zone."""
    return now().astimezone(zone or timezone.get_current_timezone()).date()


def system_now() -> datetime:
    """Only for a time that is compared with another program's."""
    return datetime.now(UTC)


def certain(reading: Reading | None = None) -> datetime:
    """The latest time that is known to have passed. Anything irreversible waits for this, not for `now`."""
    if (reading := reading or latest()) and reading.settles_at:
        return datetime.fromtimestamp(reading.stopped_at or reading.now, UTC)
    return now()


def is_waking() -> bool:
    """Whether `now` is ahead of `certain`."""
    return bool((reading := latest()) and reading.stopped_at)


def unless_in_doubt(work: Callable[[], None]) -> Callable[[], None]:
    """Skips the task while the time is in doubt. Use it on tasks that delete things by age."""

    @wraps(work)
    def guarded() -> None:
        if not check().settles_at:
            work()

    return guarded


def watch() -> None:
    """Turns on the detection of clock jumps in this process, which must then call `check` or `refresh` as it works."""
    global _watching
    _watching = True


def refresh() -> None:
    """Checks, if this process watches and has not done so lately. Another may have changed the room's time."""
    if _watching and (not _latest or uptime() - _latest[1] >= CHECK_SECONDS):
        check()


def latest() -> Reading | None:
    """What this process saw last, if it watches."""
    return _latest[0] if _latest else None


def check() -> Reading:
    global _latest
    while True:
        asked = uptime()
        [(system_time, *row)] = sql.select(
            f"SELECT {_database_time()}, {COLUMNS} FROM (SELECT 1) AS always LEFT JOIN clock_timecheck ON true"
        )
        if row[0] is None:
            if not _watching:
                return Reading(system_time)
            sql.change(
                f"INSERT INTO clock_timecheck (id, {COLUMNS}) VALUES (1, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING",
                Reading(system_time),
            )
        elif uptime() - asked < JUMP_SECONDS / 3:  # or a stall would pass for a jump
            saved, last = Reading(*row), _latest
            expected = last[0].now + asked - last[1] if last and last[0].version == saved.version else None
            reading = _next_reading(saved, system_time, expected)
            if not _watching:
                return reading
            if _save(reading, over=saved):
                _latest = reading, asked
                return reading


def note_seen(reading: Reading) -> None:
    """Records that the room was watching at that time."""
    sql.change("UPDATE clock_timecheck SET seen_at = %s WHERE version = %s", [reading.now, reading.version])


def _next_reading(saved: Reading, system_time: float, expected: float | None) -> Reading:
    """`expected` is the room's time by a monotonic clock, if this process has watched since the last change."""
    time = system_time + saved.correction
    if expected is not None and abs(time - expected) > JUMP_SECONDS:
        # While waking, the time that the monotonic clock carries forward was itself in doubt.
        changed = _after_silence(saved, system_time) if saved.stopped_at else _after_jump(expected, system_time)
    elif not -JUMP_SECONDS <= time - saved.now <= JUMP_SECONDS + SAVE_SECONDS:
        changed = _after_silence(saved, system_time)
    elif saved.settles_at and time >= saved.settles_at:
        changed = Reading(system_time)
    else:
        return saved._replace(now=time)
    return changed._replace(version=saved.version + 1)


def _after_jump(expected: float, system_time: float) -> Reading:
    """The room keeps the expected time, unless the system clock has jumped back to it."""
    if abs(correction := expected - system_time) <= JUMP_SECONDS:
        return Reading(system_time)
    return Reading(expected, correction, settles_at=expected + _doubt(correction))


def _after_silence(saved: Reading, system_time: float) -> Reading:
    """Takes the earliest time that the system clock could mean, with the saved correction or without it."""
    stopped_at = saved.stopped_at or saved.now
    if possible := [each for each in (0, saved.correction) if system_time + each >= stopped_at - JUMP_SECONDS]:
        correction = min(possible)
        settles_at = saved.settles_at if correction else None  # a restart neither hurries nor delays a jump
    else:  # it is earlier than when the room stopped, so the room goes on from there
        correction = stopped_at - system_time
        settles_at = stopped_at + _doubt(correction)
    time = system_time + correction
    wait = min(max((time - stopped_at) / DAY * WAKE_SECONDS_A_DAY, WAKE_SECONDS), MAX_WAKE_SECONDS)
    return Reading(time, correction, max(settles_at or 0, time + wait), stopped_at)


def _doubt(correction: float) -> float:
    """A jump is accepted once it has lasted as long as its own size, or a day."""
    return min(abs(correction), DAY)


def _save(reading: Reading, over: Reading) -> bool:
    """Returns False if another process has changed the row."""
    if reading.version == over.version:
        if not -1 <= reading.now - over.now <= SAVE_SECONDS:  # a step back is saved at once
            note_seen(reading)
        return True
    update = f"UPDATE clock_timecheck SET ({COLUMNS}) = {sql.placeholders(reading)} WHERE version = %s"
    if not sql.change(update, [*reading, over.version]):
        return False
    if reading.correction:
        logger.warning("The system clock has jumped by %+.0f s. The room keeps its own time.", -reading.correction)
    elif over.correction:
        logger.warning("The room follows the system clock again.")
    return True


def uptime() -> float:
    """A clock that nobody can set, and that runs on while the machine sleeps."""
    if sys.platform == "linux":
        return system.clock_gettime(system.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return system.clock_gettime(system.CLOCK_MONOTONIC)
    return system.monotonic()


def _offset() -> float:
    """The room's offset from the system clock. It reflects a jump at once, without waiting for `check`."""
    if not (last := _latest):
        return 0
    offset = last[0].now + uptime() - last[1] - system.time()
    return offset if last[0].correction or abs(offset) > JUMP_SECONDS else 0


def _database_time() -> str:
    if connection.vendor == "sqlite":
        return "((julianday('now') - 2440587.5) * 86400)"
    return "date_part('epoch', clock_timestamp())"
