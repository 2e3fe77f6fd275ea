"""What staff do to one date, leaving its series as it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from typing import Any

from django.db import transaction

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.core.errors import Invalid, Refused
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.roles import Can
from tables.tournaments.models import Tournament
from tables.tournaments.services import managing

from .. import recurrence
from ..models import ScheduledGame
from . import games, twins
from .edits import Changes, Edit, days_in_words


@transaction.atomic
def skip(*, game_id: int, actor: Actor) -> Changes:
    edit, game = _edit(game_id, actor)
    if game.is_off:
        return Changes()
    _require_planned(game)
    game.skipped = True
    log.record(actor=actor, action=Action.GAME_SKIPPED, target=game)
    return edit.apply()


@transaction.atomic
def restore(*, game_id: int, actor: Actor) -> Changes:
    edit, game = _edit(game_id, actor)
    if game.status == ScheduledGame.Status.PLANNED:
        return Changes()
    if game not in edit.to_come:
        raise Refused("Only a skipped date that is still to come can be restored.")
    _require_free(edit, game, game.day)
    game.skipped = False
    log.record(actor=actor, action=Action.GAME_RESTORED, target=game)
    with twins.refused(str(game.tournament or game)):
        return edit.apply()


@transaction.atomic
def move(*, game_id: int, day: date, starts: time, actor: Actor) -> Changes:
    """The game keeps its length and its players."""
    edit, game = _edit(game_id, actor)
    _require_planned(game)
    if game.is_sit_and_go:
        raise Refused("This tournament has become a sit-and-go. Give it a start in its own settings.")
    zone, was = edit.series.zone, game.starts_at
    games.check_date(day, zone, "day")
    games.check_time(day, starts, zone, "starts")
    if (starts_at := recurrence.moment(day, starts, zone)) == was:
        return Changes()
    if day != game.day:
        _require_free(edit, game, day)
    game.move_to(starts_at)
    edit.series.follow_one_off([game])
    log.record(
        actor=actor, action=Action.GAME_MOVED, target=game, before={"starts_at": was}, after={"starts_at": starts_at}
    )
    with twins.refused(str(game.tournament or game)):
        return edit.apply()


def create_tournament(*, actor: Actor, **settings: Any) -> Tournament:
    """One that belongs to no series."""
    with twins.refused(settings["name"]):
        return managing.create(actor=actor, **settings)


def change_tournament(*, tournament_id: int, actor: Actor, **settings: Any) -> Tournament:
    """From its own page. If it is a date of a series, a new start is a move like any other."""
    name = settings.get("name") or Tournament.objects.filter(pk=tournament_id).values_list("name", flat=True).first()
    with locked_with_series(tournament_id, actor) as edit, twins.refused(name or ""):
        of_series = edit.series.guest_list if edit else None
        tournament = managing.change(actor=actor, tournament_id=tournament_id, guest_list=of_series, **settings)
        game = edit and next((each for each in edit.games if each.tournament == tournament), None)
        if edit and game and tournament.starts_at and tournament.starts_at != game.starts_at:
            if (day := tournament.starts_at.astimezone(edit.series.zone).date()) != game.day:
                _require_free(edit, game, day)
            Edit(game.series_id, actor).apply()  # it follows the tournament, whose entrants have been told
    return tournament


@contextmanager
def locked_with_series(tournament_id: int, actor: Actor) -> Iterator[Edit | None]:
    """A transaction that holds the tournament's series, if it has one. That lock comes before the tournament's."""
    with transaction.atomic():
        game = ScheduledGame.objects.filter(tournament=tournament_id).first()
        yield Edit(game.series_id, actor) if game else None


def _edit(game_id: int, actor: Actor) -> tuple[Edit, ScheduledGame]:
    require(actor, Can.RUN_SCHEDULE)
    if not (found := ScheduledGame.objects.filter(pk=game_id).first()):
        raise Refused("There is no such game.")
    edit = Edit(found.series_id, actor)
    return edit, next((game for game in edit.games if game == found), found)  # one long past is not locked


def _require_planned(game: ScheduledGame) -> None:
    if game.status != ScheduledGame.Status.PLANNED:
        raise Refused("That date is off." if game.is_off else "That game has already started.")


def _require_free(edit: Edit, game: ScheduledGame, day: date) -> None:
    for other in edit.games:
        if other != game and other.day == day and not other.is_off:
            raise Invalid({"day": f"{other} already has a game on {days_in_words([other])}."})
