"""Keeping time honestly: no deadline runs while a web process or the sweep is away."""

from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Least

from casino.clock import room_time
from casino.core.db import sql
from gameplay.dealer.deadlines import Sweep
from gameplay.models import Clock, Pulse
from tables.models import Sitting, Table
from tables.services import AT_ONCE
from tables.tournaments.models import Deal, Entry, Tournament
from tables.waitlist.models import Place

PULSE_SECONDS = 0.4
AWAY_SECONDS = 1.0  # of silence
FORGET_SECONDS = 15.0  # of service by the rest: by then a dead process's players have moved to the others
SETTLED_SECONDS = 2.0  # without an outage, so that a struggling room does not also wake every table


def pulse(process: str) -> None:
    sql.change(
        "INSERT INTO gameplay_pulse (process, seen_at) VALUES (%s, %s) "
        "ON CONFLICT (process) DO UPDATE SET seen_at = excluded.seen_at",
        [process, room_time.look().now],
    )


def read() -> Sweep:
    """Records that the sweep is alive, and counts any time lost since it last looked."""
    while True:
        look = _look()
        if look.swept_at - look.now > AWAY_SECONDS:
            _turn_back(look)
            continue
        if not sql.change(
            "UPDATE gameplay_clock SET swept_at = %s, lost_seconds = %s, lost_until = %s WHERE swept_at = %s",
            [look.now, look.sweep.lost_seconds, look.lost_until, look.swept_at],
        ):
            continue  # another sweep has counted this time
        if look.oldest_pulse and look.now - min(look.swept_at, look.newest_pulse) > AWAY_SECONDS:
            _keep_waiting(look.now - look.swept_at, silent_since=look.now - AWAY_SECONDS)
        elif look.oldest_pulse and look.now - look.oldest_pulse > FORGET_SECONDS:
            Pulse.objects.filter(seen_at__lt=look.now - FORGET_SECONDS).delete()
        if look.swept_at < look.lost_until + SETTLED_SECONDS <= look.now:
            _call_dealers()
        return look.sweep


def peek() -> Sweep:
    """What a sweep would count now."""
    return _look().sweep


class Look(NamedTuple):
    """The sweep's times are this host's, and the rest the database's."""

    sweep: Sweep
    now: float
    swept_at: float
    lost_until: float
    oldest_pulse: float
    newest_pulse: float


def _look() -> Look:
    here = room_time.time()
    rows = sql.select(
        "SELECT swept_at, lost_seconds, lost_until, (SELECT MIN(seen_at) FROM gameplay_pulse), "
        "(SELECT MAX(seen_at) FROM gameplay_pulse) FROM gameplay_clock"
    )
    now = room_time.look().now
    answered = room_time.time()  # a stall or a step may separate the two: each is used where it errs for the player
    if not rows:
        Clock.objects.get_or_create(pk=1, defaults={"swept_at": now})
        return _look()
    swept_at, lost, lost_until, oldest_pulse, newest_pulse = rows[0]
    away_since = min(swept_at, oldest_pulse or swept_at)
    if now - away_since > AWAY_SECONDS:
        lost, lost_until = lost + max(now - max(away_since, lost_until), 0), now
    sweep = Sweep(min(here, answered), lost, lost_until + answered - now)
    return Look(sweep, now, swept_at, lost_until, oldest_pulse, newest_pulse)


@transaction.atomic
def _turn_back(look: Look) -> None:
    """The time has stepped back, so every countdown follows it. Each dealer sees to those in its table's state."""
    now, step = look.now, look.swept_at - look.now
    if not Clock.objects.filter(swept_at=look.swept_at).update(swept_at=now, lost_until=now):
        return
    Pulse.objects.filter(seen_at__gt=now).update(seen_at=F("seen_at") - step)
    running = Tournament.objects.filter(status__in=Tournament.UNDER_WAY)
    running.update(running_since=F("running_since") - step, due_at=AT_ONCE)
    Entry.objects.filter(tournament__in=running, rebuy_by__gt=0).update(rebuy_by=F("rebuy_by") - step)
    Deal.objects.filter(status=Deal.Status.OPEN).update(expires_at=F("expires_at") - step)
    Table.objects.filter(resumed_at__gt=now).update(resumed_at=now)
    Sitting.objects.current().filter(sat_out_at__gt=now).update(sat_out_at=now)
    Place.objects.held().update(held_until=F("held_until") - timedelta(seconds=step))
    _call_dealers()


def _keep_waiting(seconds: float, silent_since: float) -> None:
    """Players cannot move while the whole room is away, so that time brings no process nearer to being forgotten."""
    Pulse.objects.filter(seen_at__lt=silent_since).update(seen_at=Least(F("seen_at") + seconds, silent_since))


@transaction.atomic
def _call_dealers() -> None:
    """So that players see the time given back to their turn now, and not only when it would have run out."""
    dealing = Table.objects.filter(status__in=Table.DEALING, due_at__isnull=False)
    free = list(dealing.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True))
    Table.objects.filter(pk__in=free).update(due_at=AT_ONCE)


def seconds_since_sweep() -> float | None:
    """A sweep in the future is no sign of life either: the time has stepped back, and none has run since."""
    rows = sql.select("SELECT swept_at FROM gameplay_clock")
    return abs(room_time.look().now - float(rows[0][0])) if rows else None
