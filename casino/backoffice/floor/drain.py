"""Stopping the room for maintenance without interrupting a hand, and starting it again."""

from typing import Any
from uuid import uuid4

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.db.locks import one_at_a_time
from casino.players.access import require
from casino.players.models import Player
from casino.players.roles import Can
from gameplay.chat import announcements, selectors
from tables.models import Drain, Table
from tables.services import WAKE
from tables.tournaments.models import Tournament
from tables.tournaments.services import controlling

OPEN, DRAINED = {"drained": False}, {"drained": True}  # for the log
BANNER = "The room is stopping for maintenance. Hands in progress are played out, and every seat and chip is kept."


def drain_room(*, actor: Player, why: str = "") -> bool:
    require(actor, Can.RUN_TABLES)
    with one_at_a_time("drain"):
        if Drain.objects.exists():
            return False
        # Those still registering are locked too, since one may be starting at this instant.
        unfinished = Tournament.objects.exclude(status__in=Tournament.OVER).order_by("pk")
        statuses = unfinished.select_for_update(no_key=True).values_list("pk", "status")
        running = [pk for pk, status in statuses if status == Tournament.Status.RUNNING]
        banner = announcements.post(text=BANNER, key=uuid4().hex, minutes=announcements.UNTIL_TAKEN_DOWN)
        Drain.objects.create(tournaments=running, banner_id=banner.pk if banner else None)
        for pk in running:
            controlling.pause(actor=actor, tournament_id=pk, why="The room is stopping for maintenance.")
        _call_dealers()
        log.record(actor=actor, action=Action.ROOM_DRAINED, before=OPEN, after=DRAINED, why=why)
    return True


def undrain_room(*, actor: Player, why: str = "") -> bool:
    """Tables and tournaments that were paused before the drain stay paused, as does any that has failed a check."""
    require(actor, Can.RUN_TABLES)
    with one_at_a_time("drain"):
        if not (drain := Drain.objects.first()):
            return False
        drain.delete()
        paused = Tournament.objects.filter(pk__in=drain.tournaments, status=Tournament.Status.PAUSED, stop_reason="")
        for pk in paused.order_by("pk").values_list("pk", flat=True):
            controlling.resume(actor=actor, tournament_id=pk, why="The room is back.")
        _call_dealers(resumed_at=room_time.time())
        if banner := selectors.banners().filter(pk=drain.banner_id or 0).first():
            announcements.end(banner)
        log.record(actor=actor, action=Action.ROOM_REOPENED, before=DRAINED, after=OPEN, why=why)
    return True


def tables_in_play() -> int:
    """How many tables have yet to finish their last hand. At 0 it is safe to stop a drained room."""
    return Table.objects.filter(status__in=Table.DEALING).exclude(due_at=None).count()


def _call_dealers(**changes: Any) -> None:
    ours = Table.objects.filter(status__in=Table.DEALING).exclude(kind=Table.Kind.TOURNAMENT)
    locked = list(ours.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))
    Table.objects.filter(pk__in=locked).update(**WAKE, **changes)
