"""Where the schedule meets tournaments. Once created, a tournament starts itself and tells its own entrants."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.forms import model_to_dict

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.core.errors import Refused
from casino.notifications.push.models import Topic
from casino.players.access import require
from casino.players.actors import SYSTEM, Actor
from casino.players.roles import Can
from tables.attendance.models import Choice
from tables.attendance.selectors import answered
from tables.tournaments.directing import chat_posts, notices
from tables.tournaments.models import Structure, Tournament, TournamentEntry, locks
from tables.tournaments.services import managing, season_events

from ..models import Reminder, ScheduledGame, Series


def check(series: Series) -> None:
    """Also fills in the settings that were left to their defaults."""
    draft = managing.draft(**series.setup)
    fields = [
        field for field in Tournament._meta.fields if field.name in managing.SETTINGS and field.name != "starts_at"
    ]
    series.setup = {field.attname: getattr(draft, field.attname) for field in fields}
    series.closes = series.overflow_at = None


def create(game: ScheduledGame) -> None:
    base = Tournament(guest_list=game.series.guest_list)
    game.tournament = managing.create(base, actor=SYSTEM, starts_at=game.starts_at, **game.series.setup)
    season_events.follow_series(game.tournament, game.series_id)


def catch_up(game: ScheduledGame) -> None:
    """Locks the game's tournament, so that it cannot start while the schedule treats it as upcoming."""
    if game.tournament_id:
        with locks.locked(game.tournament_id) as game.tournament:
            game.follow_tournament()


def apply_plan(game: ScheduledGame, actor: Actor) -> set[int]:
    """Gives the date's tournament its plan, except where it has settings of its own. Returns the players told."""
    assert game.tournament
    tournament = game.tournament
    order: dict[str, Any] = {"actor": actor, "tournament_id": game.tournament.pk}
    was_off = tournament.status == Tournament.Status.CANCELED
    entries = tournament.entries.filter(Q(status=TournamentEntry.Status.WAITING) | Q(called_off=True))
    players = set(entries.values_list("player", flat=True))
    wanted = game.series.setup | ({"starts_at": game.starts_at} if tournament.starts_at else {})
    settings = {
        name: value
        for name, value in wanted.items()
        if value != getattr(tournament, name) and name.removesuffix("_id") not in tournament.edited
    }
    if "starts_at" in settings and not (game.is_off or was_off):
        players |= set(answered(tournament, Choice.MAYBE, Choice.OUT).values_list("pk", flat=True))
    if game.is_off:
        if was_off:
            return set()
        managing.cancel(**order, why=game.why_off, by_series=True)
    elif was_off:
        managing.reopen(**order, guest_list=game.series.guest_list, **settings)
    elif settings:
        managing.change(**order, by_series=True, guest_list=game.series.guest_list, **settings)
    tournament.refresh_from_db()
    return players if game.is_off or was_off or settings.keys() - managing.UNANNOUNCED else set()


def own_settings(game: ScheduledGame, among: list[str]) -> list[str]:
    """The labels of those that its tournament has changed for itself."""
    edited = game.tournament.edited if game.tournament else []
    return [str(each.verbose_name) for each in Tournament._meta.fields if each.attname in among and each.name in edited]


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
            notices.notify_by_zone(
                tournament,
                tournament.entries.filter(status=TournamentEntry.Status.WAITING),
                lambda zone: f"{tournament} starts soon: {notices.in_words(start, zone)}.",
                f"reminder:{reminder.pk}",
                push=Topic.GAME,
            )
            chat_posts.starting_soon(tournament, start, f"reminder:{reminder.pk}")


@transaction.atomic
def delete_structure(*, actor: Actor, structure_id: int) -> bool:
    """Deletes a structure that no tournament or series has used. It is here since tournaments cannot see series."""
    require(actor, Can.RUN_TOURNAMENTS)
    structures = Structure.objects.select_for_update().order_by("pk").in_bulk()
    if not (structure := structures.get(structure_id)):
        return False
    if len(structures) == 1:
        raise Refused("The room needs at least one ante structure.")
    tournament = Tournament.objects.filter(structure=structure).last()
    if user := tournament or Series.objects.filter(setup__structure_id=structure_id).last():
        raise Refused(f"{structure} cannot be deleted, because {user} uses it.")
    before = model_to_dict(structure)
    log.record(actor=actor, action=Action.STRUCTURE_DELETED, target=structure, before=before)
    structure.delete()
    return True
