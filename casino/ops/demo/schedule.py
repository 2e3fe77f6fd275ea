"""The demo's week of games, and the bots who sign up for them. Its series have no last date, so it never runs out."""

from contextlib import suppress
from datetime import time, timedelta
from typing import Any
from uuid import uuid4

from django.db.models import QuerySet

from casino.cashier.services.sales import sell_chips
from casino.clock import room_time
from casino.core.errors import Refused
from casino.ledger.accounts import wallet_balance
from casino.players.actors import SYSTEM
from casino.players.models import Player
from casino.room.models import Room
from tables.schedule.models import ScheduledGame, Series
from tables.schedule.services import reservations, series
from tables.seats import seating
from tables.tournaments.models import Structure, Tournament
from tables.tournaments.services import entering
from tables.waitlist.models import WaitlistSpot

REGULARS = ["Bicycle", "Broadway", "Gutshot", "Smooth"]
RAKE = {"rake_basis_points": 500, "rake_cap": 30}
HIGH = {"ante": 25, "min_buy_in": 1000, "max_buy_in": 5000}
LIMIT: dict[str, Any] = {
    "limit": "fixed_limit",
    "ante": 5,
    "min_bet": 20,
    "drops": [[3, 3], [5, 5]],
    "drop_before_draw": 1,
}

# Weekdays, opening and closing hours, and the table.
CASH: list[tuple[list[int], int, int, dict[str, Any]]] = [
    ([0, 1, 2, 3, 4], 12, 14, {"name": "Lunch Draw", "ante": 5, "min_buy_in": 200, "max_buy_in": 1000}),
    ([0, 2, 6], 19, 23, {"name": "Evening Split", **RAKE}),
    ([1, 3], 19, 23, {"name": "Declare Night", "game": "declare", **RAKE}),
    ([4, 5], 21, 2, {"name": "The Big Game", "seats": 8, **HIGH}),
    ([5, 6], 11, 15, {"name": "Weekend Matinee", "game": "declare", "limit": "pot_limit"}),
]
# Weekdays, the starting hour, the structure and the tournament.
TOURNAMENTS: list[tuple[list[int], int, str, dict[str, Any]]] = [
    ([1, 3, 5], 20, "Turbo", {"name": "Nightly Turbo", "buy_in": 200, "fee": 20, "late_levels": 3}),
    ([6], 17, "Regular", {"name": "Sunday Steel Wheel", "game": "declare", "buy_in": 1000, "guarantee": 5000}),
]


def publish_week() -> None:
    for name in REGULARS:
        Player.objects.create_user(name, is_bot=True)
    for weekdays, starts, closes, setup in CASH:
        _publish(Series.Kind.CASH, setup, weekdays=weekdays, starts=time(starts), closes=time(closes), overflow_at=3)
    for weekdays, starts, name, setup in TOURNAMENTS:
        structure = Structure.objects.get(name=name)
        _publish(Series.Kind.TOURNAMENT, setup | {"structure": structure}, weekdays=weekdays, starts=time(starts))


def play_regulars() -> None:
    """Two reserve days ahead, which leaves a visitor to make the third. The rest join in shortly before the start."""
    bots, now = list(Player.objects.filter(username__in=REGULARS, is_bot=True).order_by("pk")), room_time.now()
    for number, bot in enumerate(bots):
        coming = ScheduledGame.objects.filter(
            status=ScheduledGame.Status.PLANNED,
            starts_at__range=(now, now + (timedelta(days=3) if number < 2 else timedelta(minutes=5))),
        )
        _sign_up(bot, coming)
    held = WaitlistSpot.objects.held().filter(player__in=bots)
    for spot in held.select_related("player", "table").defer("table__state"):
        assert spot.seat
        amount = max(spot.table.max_buy_in // 2, spot.table.min_buy_in)
        with suppress(Refused):
            fund(spot.player, amount)
            seating.sit(table_id=spot.table_id, player_id=spot.player_id, seat=spot.seat, amount=amount, key="demo")


def _publish(kind: Series.Kind, setup: dict[str, Any], **when: Any) -> None:
    today = room_time.today(Room.current().zone)
    series.publish(kind=kind, setup=setup, key=uuid4(), actor=SYSTEM, first_date=today, **when)


def _sign_up(bot: Player, games: QuerySet[ScheduledGame]) -> None:
    for game in games.filter(series__kind=Series.Kind.CASH).exclude(reservations__player=bot):
        with suppress(Refused):
            reservations.reserve(game_id=game.pk, player_id=bot.pk)
    for tournament in Tournament.objects.filter(scheduled__in=games).exclude(entries__player=bot):
        with suppress(Refused):
            fund(bot, tournament.entry_cost)
            entering.register(tournament_id=tournament.pk, player_id=bot.pk, key="demo")


def fund(player: Player, least: int, up_to: int = 0) -> None:
    if (held := wallet_balance(player.pk)) < least:
        sell_chips(player=player, amount=max(least, up_to) - held, key=new_key(), actor=SYSTEM)


def new_key() -> str:
    return f"demo-{uuid4().hex}"
