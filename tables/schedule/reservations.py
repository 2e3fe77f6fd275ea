"""What players do with a scheduled cash game before it starts. Each returns whether it changed anything."""

from casino.core.errors import Refused
from casino.ledger import limits

from .games import locked
from .models import ScheduledGame, SeatReservation


def reserve(*, game_id: int, player_id: int) -> bool:
    with locked(game_id) as game:
        if not game.series.is_cash:
            raise Refused("This is a tournament. Register on its own page.")
        _require_planned(game)
        if game.reservations.filter(player_id=player_id).exists():
            return False
        limits.admit(player_id=player_id)
        if game.reservations.count() >= (seats := game.series.setup["seats"]):
            raise Refused(f"All {seats} seats are reserved. You can join the waitlist once the table opens.")
        SeatReservation.objects.create(game=game, player_id=player_id)
    return True


def cancel(*, game_id: int, player_id: int) -> bool:
    with locked(game_id) as game:
        if reservation := game.reservations.filter(player_id=player_id).first():
            _require_planned(game)
            reservation.delete()
    return reservation is not None


def _require_planned(game: ScheduledGame) -> None:
    if game.is_off:
        raise Refused(f"This game is off. {game.why_off}")
    if game.status != ScheduledGame.Status.PLANNED:
        raise Refused("This game has already started.")
