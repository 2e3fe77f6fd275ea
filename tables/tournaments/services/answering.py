"""In, Maybe and Out for a tournament. In is its registration, and is paid for."""

from casino.auditlog.actions import Action
from casino.core.errors import Refused
from casino.core.shown_terms import Terms
from casino.players.actors import Actor
from tables.attendance import answers
from tables.attendance.answers import Answered
from tables.attendance.models import Choice
from tables.tournaments.models import TournamentEntry
from tables.tournaments.models.locks import locked

from . import entering


def say_in(*, tournament_id: int, player_id: int, key: str, shown: Terms) -> Answered:
    """`shown` is the price that the player saw."""
    with locked(tournament_id) as tournament:
        answers.require_open(tournament)
        if tournament.players_in().filter(pk=player_id).exists():
            return Answered(False)
        entry = entering.register(tournament_id=tournament_id, player_id=player_id, key=key, shown=shown)
        if entry.status not in TournamentEntry.LIVE:
            raise Refused("That page was out of date, so nothing was done.")
    return Answered(True)


def say_not_in(*, tournament_id: int, player_id: int, choice: Choice) -> Answered:
    """A player who had registered is refunded."""
    with locked(tournament_id) as tournament:
        answers.require_open(tournament)
        if reason := entering.why_barred(tournament, player_id, tournament.entries.filter(player=player_id)):
            raise Refused(reason)
        if not answers.record(tournament, player_id, choice):
            return Answered(False)
        return Answered(True, entering.unregister(tournament_id=tournament_id, player_id=player_id))


def nudge(*, tournament_id: int, actor: Actor) -> int:
    with locked(tournament_id) as tournament:
        return answers.nudge(tournament, actor, Action.TOURNAMENT_NUDGED)
