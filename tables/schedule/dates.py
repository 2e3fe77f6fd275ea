"""What staff do to one date, leaving its series as it is."""

from datetime import date, time

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.errors import Refused
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.roles import Can

from . import games, recurrence
from .models import ScheduledGame


def skip(*, game_id: int, actor: Actor) -> None:
    require(actor, Can.RUN_SCHEDULE)
    with games.locked(game_id) as game:
        if game.is_off:
            return
        _require_planned(game)
        games.call_off(game, ScheduledGame.Status.SKIPPED, "The room has canceled this date.", actor)
        log.record(actor=actor, action=Action.GAME_SKIPPED, target=game)


def restore(*, game_id: int, actor: Actor) -> None:
    require(actor, Can.RUN_SCHEDULE)
    with games.locked(game_id) as game:
        if game.status == ScheduledGame.Status.PLANNED:
            return
        if game.status != ScheduledGame.Status.SKIPPED or game.starts_at <= room_time.now():
            raise Refused("Only a skipped date that is still to come can be restored.")
        games.bring_back(game)
        log.record(actor=actor, action=Action.GAME_RESTORED, target=game)


def move(*, game_id: int, day: date, starts: time, actor: Actor) -> None:
    """The game keeps its length and its players."""
    require(actor, Can.RUN_SCHEDULE)
    with games.locked(game_id) as game:
        _require_planned(game)
        zone, was = game.series.zone, game.starts_at
        games.check_date(day, zone, "day")
        games.check_time(day, starts, zone, "starts")
        if (starts_at := recurrence.moment(day, starts, zone)) == was:
            return
        game.moved = starts_at != game.series.span(game.date)[0]
        games.retime(game, starts_at, game.closes_at and game.closes_at + (starts_at - was), actor)
        log.record(
            actor=actor,
            action=Action.GAME_MOVED,
            target=game,
            before={"starts_at": was},
            after={"starts_at": starts_at},
        )


def _require_planned(game: ScheduledGame) -> None:
    if game.status != ScheduledGame.Status.PLANNED:
        raise Refused("That date is off." if game.is_off else "That game has already started.")
