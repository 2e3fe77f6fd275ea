"""When tournaments need their director."""

from django.db.models import F

from casino.clock import room_time
from casino.clock.conditions import exists, reached
from casino.clock.tick import Tick
from casino.clock.timers import Timer, one_by_one
from tables.services import AT_ONCE

from .directing import director
from .models import Chop, Tournament, TournamentEntry

UNDER_WAY = exists(Tournament, "status IN ('running', 'paused')")
MAY_START = reached(Tournament, "due_at", "status = 'registering'")


def _due_ids(tick: Tick) -> list[int]:
    """A tournament with a start time is neither started nor called off while the date is in doubt."""
    due = director.due_ids(tick)
    if due and room_time.is_waking():
        scheduled = {"status": Tournament.Status.REGISTERING, "starts_at__isnull": False}
        return list(Tournament.objects.filter(pk__in=due).exclude(**scheduled).values_list("pk", flat=True))
    return due


def _turn_back(seconds: float, now: float) -> None:
    running = Tournament.objects.filter(status__in=Tournament.UNDER_WAY)
    running.update(running_since=F("running_since") - seconds, due_at=AT_ONCE)
    TournamentEntry.objects.filter(tournament__in=running, rebuy_by__gt=0).update(rebuy_by=F("rebuy_by") - seconds)
    Chop.objects.filter(status=Chop.Status.OPEN).update(expires_at=F("expires_at") - seconds)


TOURNAMENTS = Timer(_due_ids, one_by_one("Tournament", director.direct), _turn_back, running=UNDER_WAY | MAY_START)
