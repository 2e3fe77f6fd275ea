"""Each web process records that it is serving. While one is silent, its players cannot move."""

import uuid

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Least

from casino.core.db import sql
from casino.core.db.storage import require_space
from casino.core.messaging.bus import bus

from . import room_time
from .models import Heartbeat

GROUP = "clock"
EVERY_SECONDS = 0.4
AWAY_SECONDS = 1.0  # of silence, from a web process or from the tick
FORGET_SECONDS = 15.0  # of service by the rest: by then a dead process's players have moved to the others


def record(process: str) -> bool:
    """Returns False, and writes nothing, while the clock rests."""
    now = room_time.check().now
    if sql.select("SELECT 1 FROM clock_downtime WHERE awake_since IS NULL"):
        return False
    require_space()  # on a full disk a heartbeat may fit where a player's move does not
    sql.change(
        "INSERT INTO clock_heartbeat (process, seen_at) VALUES (%s, %s) "
        "ON CONFLICT (process) DO UPDATE SET seen_at = excluded.seen_at",
        [process, now],
    )
    return True


def call_roll() -> None:
    """When the clock wakes. A process that ended during its rest kept nobody waiting, so all are forgotten."""
    Heartbeat.objects.all().delete()
    bus.publish_on_commit(GROUP, {"type": "awake"})


@transaction.atomic
def try_writing() -> None:
    """Fails if the database would refuse a write. It leaves nothing behind."""
    require_space()
    sql.change("INSERT INTO clock_heartbeat (process, seen_at) VALUES (%s, 0)", [process := uuid.uuid4().hex])
    sql.change("DELETE FROM clock_heartbeat WHERE process = %s", [process])


def forget_silent(now: float, last_tick: float) -> None:
    """Forgets processes that have long been silent. Time for which the whole room was down does not count."""
    silent_since = now - AWAY_SECONDS
    if last_tick >= silent_since and Heartbeat.objects.filter(seen_at__gte=silent_since).exists():
        Heartbeat.objects.filter(seen_at__lt=now - FORGET_SECONDS).delete()
    else:
        later = Least(F("seen_at") + (now - last_tick), silent_since)
        Heartbeat.objects.filter(seen_at__lt=silent_since).update(seen_at=later)
