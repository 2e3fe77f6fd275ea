"""Counts the time for which a web process or the tick is away. Countdowns get it back through `Tick.owed`."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import F

from casino.core.db import sql

from . import heartbeats, room_time
from .conditions import NEVER, Condition, exists
from .models import ONLY, Downtime, Heartbeat
from .tick import Tick
from .timers import Timer, any_running

AWAKE = exists(Downtime, "awake_since IS NOT NULL")
REST_SECONDS = 60  # between ticks while no countdown runs. They show that the clock is alive
# Unless the clock rests, and has ticked lately. A second either way allows for another host's time.
TICK_WANTED = ~exists(Downtime, f"awake_since IS NULL AND %s - ticked_at BETWEEN -1 AND {REST_SECONDS + 1}", float)
STOPPED_SECONDS = 5  # since a tick was due
SETTLED_SECONDS = 2.0  # without an outage, so that a struggling room does not also wake every table


class Measure(NamedTuple):
    tick: Tick  # by this host's clock
    counted: Tick  # the same by the database's
    reading: room_time.Reading
    last_tick: float
    awake_since: float | None
    running: bool


def count(timers: Sequence[Timer]) -> Tick:
    """Records a tick, and adds any time lost since the last one. `timers` must be all that the room has."""
    while True:
        measure = _measure(any_running(timers))
        counted, last_tick = measure.counted, measure.last_tick
        if last_tick - counted.now > heartbeats.AWAY_SECONDS:
            _turn_back(timers, counted.now, last_tick)
        elif _record(measure) if measure.awake_since and measure.running else _rest_or_wake(measure):
            break  # or else another tick has counted this time
    if counted.lost_until == counted.now:
        heartbeats.forget_silent(counted.now, last_tick)
    elif last_tick < counted.lost_until + SETTLED_SECONDS <= counted.now:
        for timer in timers:
            if timer.after_outage:
                timer.after_outage()
    return measure.tick


def peek() -> Tick:
    """What `count` would return now. It records nothing, so store none of it: no tick may ever count that time."""
    return _measure(NEVER).tick


def seconds_since_tick() -> float | None:
    """The last tick's age, less the pause that a resting clock takes.

    One dated in the future counts as old: the time has stepped back since it ran.
    """
    if not (rows := sql.select("SELECT ticked_at, awake_since FROM clock_downtime")):
        return None
    [(ticked_at, awake_since)] = rows
    age = room_time.check().now - float(ticked_at)
    return abs(age) if awake_since or age < 0 else max(age - REST_SECONDS, 0)


def is_running(tick_age: float | None) -> bool:
    return tick_age is not None and tick_age < STOPPED_SECONDS


def _measure(running: Condition) -> Measure:
    asked = room_time.time()
    rows = sql.select(
        "SELECT ticked_at, lost_seconds, lost_until, awake_since, (SELECT MIN(seen_at) FROM clock_heartbeat), "
        f"{running.sql} FROM clock_downtime",
        running.values(asked),
    )
    now = (reading := room_time.check()).now
    answered = room_time.time()  # may differ from `now`; each is used where it favors the player
    if not rows:
        Downtime.objects.get_or_create(pk=ONLY, defaults={"ticked_at": now})
        return _measure(running)
    last_tick, lost, lost_until, awake_since, oldest_heartbeat, is_counting = rows[0]
    if awake_since and now - (away_since := min(last_tick, oldest_heartbeat or awake_since)) > heartbeats.AWAY_SECONDS:
        lost, lost_until = lost + max(now - max(away_since, lost_until), 0), now
    tick = Tick(min(asked, answered), lost, lost_until + answered - now)
    return Measure(tick, Tick(now, lost, lost_until), reading, last_tick, awake_since, bool(is_counting))


def _record(measure: Measure) -> bool:
    awake_since = (measure.awake_since or measure.counted.now) if measure.running else None
    changes = "ticked_at = %s, lost_seconds = %s, lost_until = %s, awake_since = %s"
    update = f"UPDATE clock_downtime SET {changes} WHERE ticked_at = %s"
    return bool(sql.change(update, [*measure.counted, awake_since, measure.last_tick]))


@transaction.atomic
def _rest_or_wake(measure: Measure) -> bool:
    """Only a tick begins a countdown, so no time is lost between a tick that finds none and the next."""
    if not _record(measure):
        return False
    if measure.running:
        heartbeats.call_roll()
    else:
        room_time.note_seen(measure.reading)  # so that an empty room writes to its disk once, and not twice
    return True


@transaction.atomic
def _turn_back(timers: Sequence[Timer], now: float, last_tick: float) -> None:
    """The time has stepped back, so every countdown follows it."""
    if Downtime.objects.filter(ticked_at=last_tick).update(ticked_at=now, lost_until=now):
        Heartbeat.objects.filter(seen_at__gt=now).update(seen_at=F("seen_at") - (last_tick - now))
        for timer in timers:
            if timer.turn_back:
                timer.turn_back(last_tick - now, now)
