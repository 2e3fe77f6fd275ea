"""Counts the time for which a web process or the tick is away. Countdowns get it back through `Tick.owed`."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F

from casino.core.db import sql

from . import heartbeats, room_time
from .models import ONLY, Downtime, Heartbeat
from .tick import Tick
from .timers import Timer

STOPPED_SECONDS = 5  # since the last tick
SETTLED_SECONDS = 2.0  # without an outage, so that a struggling room does not also wake every table


def count(timers: Sequence[Timer]) -> Tick:
    """Records a tick, and adds any time lost since the last one. `timers` must be all that the room has."""
    while True:
        tick, counted, last_tick = _measure()
        if last_tick - counted.now > heartbeats.AWAY_SECONDS:
            _turn_back(timers, counted.now, last_tick)
        elif sql.change(
            "UPDATE clock_downtime SET ticked_at = %s, lost_seconds = %s, lost_until = %s WHERE ticked_at = %s",
            [*counted, last_tick],
        ):
            break  # or else another tick has counted this time
    if counted.lost_until == counted.now:
        heartbeats.forget_silent(counted.now, last_tick)
    elif last_tick < counted.lost_until + SETTLED_SECONDS <= counted.now:
        for timer in timers:
            if timer.after_outage:
                timer.after_outage()
    return tick


def peek() -> Tick:
    """What `count` would return now. It records nothing."""
    return _measure()[0]


def seconds_since_tick() -> float | None:
    """The last tick's age. One dated in the future counts as old: the time has stepped back since it ran."""
    rows = sql.select("SELECT ticked_at FROM clock_downtime")
    return abs(room_time.check().now - float(rows[0][0])) if rows else None


def is_running(tick_age: float | None) -> bool:
    return tick_age is not None and tick_age < STOPPED_SECONDS


def _measure() -> tuple[Tick, Tick, float]:
    """Returns this tick by this host's clock, the same by the database's, and the time of the last tick."""
    asked = room_time.time()
    rows = sql.select(
        "SELECT ticked_at, lost_seconds, lost_until, (SELECT MIN(seen_at) FROM clock_heartbeat) FROM clock_downtime"
    )
    now = room_time.check().now
    answered = room_time.time()  # may differ from `now`; each is used where it favors the player
    if not rows:
        Downtime.objects.get_or_create(pk=ONLY, defaults={"ticked_at": now})
        return _measure()
    last_tick, lost, lost_until, oldest_heartbeat = rows[0]
    away_since = min(last_tick, oldest_heartbeat or last_tick)
    if now - away_since > heartbeats.AWAY_SECONDS:
        lost, lost_until = lost + max(now - max(away_since, lost_until), 0), now
    return Tick(min(asked, answered), lost, lost_until + answered - now), Tick(now, lost, lost_until), last_tick


@transaction.atomic
def _turn_back(timers: Sequence[Timer], now: float, last_tick: float) -> None:
    """The time has stepped back, so every countdown follows it."""
    if Downtime.objects.filter(ticked_at=last_tick).update(ticked_at=now, lost_until=now):
        Heartbeat.objects.filter(seen_at__gt=now).update(seen_at=F("seen_at") - (last_tick - now))
        for timer in timers:
            if timer.turn_back:
                timer.turn_back(last_tick - now, now)
