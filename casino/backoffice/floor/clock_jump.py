"""Shows a jump of the system clock, and lets a manager accept the new time."""

from datetime import UTC, datetime

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.clock.models import TimeCheck
from casino.core.errors import Refused
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.roles import Can

LONG_AWAY_SECONDS = 3 * room_time.DAY


def shown() -> dict[str, object] | None:
    """The times for a manager to compare, after a clock jump or a long shutdown."""
    if not ((reading := room_time.latest()) and reading.settles_at):
        return None
    if not reading.correction and reading.now - (reading.stopped_at or 0) < LONG_AWAY_SECONDS:
        return None
    return {
        "stopped": None if reading.correction else room_time.certain(reading),
        "room": room_time.now(),
        "system": datetime.fromtimestamp(reading.now - reading.correction, UTC),
        "settles": datetime.fromtimestamp(reading.settles_at, UTC),
        "number": reading.version,
    }


@transaction.atomic
def accept(*, actor: Actor, number: int, why: str = "") -> bool:
    """`number` names the jump that was shown. The room takes the new time at its next check."""
    require(actor, Can.MANAGE_SETTINGS)
    jump = TimeCheck.objects.filter(version=number).exclude(settles_at=None)
    if jump.filter(settles_at=F("seen_at")).exists():
        return False
    if not jump.update(settles_at=F("seen_at")):
        raise Refused("The clock has changed since that page was shown, so nothing was done.")
    before, after = {"time": room_time.certain()}, {"time": room_time.system_now()}
    log.record(actor=actor, action=Action.ROOM_CLOCK_JUMP_ACCEPTED, before=before, after=after, why=why)
    return True


def context(request: HttpRequest) -> dict[str, object]:
    """The value is a function, so only a page that shows it reads it."""
    return {"clock_jump": shown}
