"""Filling a scheduled cash game before it starts. In is a reservation, which moves no chips."""

from casino.auditlog.actions import Action
from casino.core.errors import Refused
from casino.ledger import limits
from casino.players.actors import Actor
from tables import guests
from tables.attendance import answers
from tables.attendance.answers import Answered
from tables.attendance.models import Choice

from ..models import SeatReservation
from .games import locked


def answer(*, game_id: int, player_id: int, choice: Choice) -> Answered:
    if choice == Choice.IN:
        return Answered(reserve(game_id=game_id, player_id=player_id))
    with locked(game_id) as game:
        answers.require_open(game)
        return Answered(answers.record(game, player_id, choice), cancel(game_id=game_id, player_id=player_id))


def reserve(*, game_id: int, player_id: int) -> bool:
    with locked(game_id) as game:
        answers.require_open(game)
        if game.reservations.filter(player_id=player_id).exists():
            return False
        guests.require_guest(game.guest_list_id, player_id)
        limits.admit(player_id=player_id)
        if game.reservations.count() >= (seats := game.series.setup["seats"]):
            raise Refused(f"All {seats} seats are reserved. You can join the waitlist once the table opens.")
        SeatReservation.objects.create(game=game, player_id=player_id)
        answers.clear(game, player_id)
    return True


def cancel(*, game_id: int, player_id: int) -> bool:
    with locked(game_id) as game:
        if reservation := game.reservations.filter(player_id=player_id).first():
            answers.require_open(game)
            reservation.delete()
    return reservation is not None


def nudge(*, game_id: int, actor: Actor) -> int:
    with locked(game_id) as game:
        return answers.nudge(game, actor, Action.GAME_NUDGED)
