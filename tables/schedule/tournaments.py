"""Where the schedule meets tournaments. Once created, a tournament starts itself and tells its own entrants."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.forms import model_to_dict

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.core.errors import Refused
from casino.players.access import require
from casino.players.actors import SYSTEM, Actor
from casino.players.roles import Can
from tables.tournaments.directing import notices
from tables.tournaments.models import Structure, Tournament, locks
from tables.tournaments.services import managing

from .models import Reminder, ScheduledGame, Series


def check(series: Series) -> None:
    """Also fills in the settings that were left to their defaults."""
    draft = managing.draft(**series.setup)
    fields = [
        field for field in Tournament._meta.fields if field.name in managing.SETTINGS and field.name != "starts_at"
    ]
    series.setup = {field.attname: getattr(draft, field.attname) for field in fields}
    series.closes = series.overflow_at = None


def create(game: ScheduledGame) -> None:
    game.tournament = managing.create(actor=SYSTEM, starts_at=game.starts_at, **game.series.setup)


def catch_up(game: ScheduledGame) -> None:
    """Locks the game's tournament, so that it cannot start while the schedule treats it as upcoming."""
    if game.tournament_id:
        with locks.locked(game.tournament_id) as game.tournament:
            game.follow_tournament()


def update(game: ScheduledGame, actor: Actor, **settings: Any) -> None:
    if game.tournament_id:
        game.tournament = managing.change(actor=actor, tournament_id=game.tournament_id, **settings)


def cancel(game: ScheduledGame, actor: Actor) -> None:
    if game.tournament_id:
        managing.cancel(actor=actor, tournament_id=game.tournament_id, why=game.why_off)


def to_remind(starting_by: datetime) -> QuerySet[Tournament]:
    """The tournaments whose entrants are due a reminder, whether or not a series created them."""
    reminded = Reminder.objects.filter(tournament=OuterRef("pk"), starts_at=OuterRef("starts_at"))
    return Tournament.objects.filter(
        ~Exists(reminded), status=Tournament.Status.REGISTERING, starts_at__lte=starting_by
    )


def remind(tournament_id: int, now: datetime) -> None:
    with locks.locked(tournament_id) as tournament:
        if not (start := tournament.starts_at):
            return
        reminder, _ = Reminder.objects.get_or_create(tournament=tournament, starts_at=start)
        if start > now:
            key = f"reminder:{reminder.pk}"
            notices.notify_of_start(tournament, start, lambda when: f"{tournament} starts soon: {when}.", key)


@transaction.atomic
def delete_structure(*, actor: Actor, structure_id: int) -> None:
    """Deletes a structure that no tournament or series has used. It is here since tournaments cannot see series."""
    require(actor, Can.RUN_TOURNAMENTS)
    structures = Structure.objects.select_for_update().order_by("pk").in_bulk()
    if not (structure := structures.get(structure_id)):
        return
    if len(structures) == 1:
        raise Refused("The room needs at least one ante structure.")
    tournament = Tournament.objects.filter(structure=structure).last()
    if user := tournament or Series.objects.filter(setup__structure_id=structure_id).last():
        raise Refused(f"{structure} cannot be deleted, because {user} uses it.")
    before = model_to_dict(structure)
    log.record(actor=actor, action=Action.STRUCTURE_DELETED, target=structure, before=before)
    structure.delete()
