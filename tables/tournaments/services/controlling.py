"""Pausing a tournament, setting its clock and removing an entrant. Each returns whether it changed anything."""

from typing import Any

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.errors import Refused
from casino.notifications.outbox import notify
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.roles import Can
from tables import services as tables
from tables.models import Sitting
from tables.tournaments.books import payments
from tables.tournaments.directing import finishing, level_clock
from tables.tournaments.models import Tournament, TournamentEntry
from tables.tournaments.models.locks import lock_for_change
from tables.tournaments.rules.levels import MAX_LEVELS, MAX_SECONDS


def pause(*, actor: Actor, tournament_id: int, why: str = "") -> bool:
    """The clock stops, and the hands in progress are played out."""
    require(actor, Can.RUN_TOURNAMENTS)
    with lock_for_change(tournament_id) as tournament:
        _require_under_way(tournament)
        if tournament.status == Tournament.Status.PAUSED:
            return False
        tournament.status = Tournament.Status.PAUSED
        log.record(actor=actor, action=Action.TOURNAMENT_PAUSED, target=tournament, why=why)
    return True


def resume(*, actor: Actor, tournament_id: int, why: str = "") -> bool:
    """After a pause or a failed check. If the fault is still there, it stops again."""
    require(actor, Can.RUN_TOURNAMENTS)
    with lock_for_change(tournament_id) as tournament:
        if not tournament.can_resume:
            _require_under_way(tournament)
            return False
        tables.require_undrained()
        before, after = {"fault": tournament.stop_reason}, {"fault": ""}
        log.record(
            actor=actor, action=Action.TOURNAMENT_RESUMED, target=tournament, before=before, after=after, why=why
        )
        tournament.stop_reason = ""
        if tournament.status == Tournament.Status.PAUSED:
            tournament.status = Tournament.Status.RUNNING
    return True


def adjust_clock(
    *, actor: Actor, tournament_id: int, level: int, seconds_left: int, on_break: bool = False, why: str = ""
) -> bool:
    """Sets the clock within a level, or a break after it. Registration that has closed stays closed."""
    require(actor, Can.RUN_TOURNAMENTS)
    with lock_for_change(tournament_id) as tournament:
        _require_under_way(tournament)
        last = max(MAX_LEVELS, tournament.level + 1)
        if not 1 <= level <= last:
            raise Refused(f"The level must be from 1 to {last}.")
        if not 1 <= seconds_left <= MAX_SECONDS:
            raise Refused(f"The time left must be from a second to {MAX_SECONDS // 3600} hours.")
        level_clock.stop(tournament, room_time.now().timestamp())
        before = _clock(tournament)
        level_clock.set_to(tournament, level=level, on_break=on_break, seconds=seconds_left)
        if _clock(tournament) == before:
            return False
        log.record(
            actor=actor,
            action=Action.TOURNAMENT_CLOCK_SET,
            target=tournament,
            before=before,
            after=_clock(tournament),
            why=why,
        )
    return True


def remove(*, actor: Actor, tournament_id: int, player_id: int, why: str = "") -> bool:
    """One not yet seated is refunded. Otherwise their hand is played out, and then they take the next place."""
    require(actor, Can.RUN_TOURNAMENTS)
    with lock_for_change(tournament_id) as tournament:
        own = tournament.entries.filter(player_id=player_id)
        if own.filter(removed=True).exists():
            return False
        if not (entry := own.filter(status__in=TournamentEntry.LIVE, place=None).select_related("sitting").first()):
            raise Refused("That player is not in this tournament.")
        own.filter(pk=entry.pk).update(removed=True)
        payments.withdraw(tournament, own)
        if entry.sitting:
            finishing.drop_chop(tournament)
            with tables.lock_for_change(entry.sitting.table_id):
                Sitting.objects.filter(pk=entry.sitting.pk).update(status=Sitting.Status.LEAVING)
        text = f"The floor has removed you from {tournament}."
        notify(player_id, text, tournament.get_absolute_url(), key=f"removed:{entry.pk}")
        log.record(
            actor=actor, action=Action.TOURNAMENT_ENTRANT_REMOVED, target=tournament, player_id=player_id, why=why
        )
    return True


def _require_under_way(tournament: Tournament) -> None:
    tournament.require_not_over()
    if tournament.status not in Tournament.UNDER_WAY:
        raise Refused("This tournament is not under way.")


def _clock(tournament: Tournament) -> dict[str, Any]:
    return {"level": tournament.level, "on_break": tournament.on_break, "seconds_left": round(tournament.seconds_left)}
