"""What makes the schedule's feeds differ from one reader to the next."""

from collections.abc import Collection
from datetime import timedelta

from casino.clock import room_time
from casino.ledger.accounts import wallet_balances
from casino.live import news
from tables.models import Table

from .models import ScheduledGame, SeatReservation


@news.source("reservation", default="", has_subject=True)
def reservation(player_ids: Collection[int], game_id: int) -> dict[int, str]:
    """It is "short" if the player's wallet would not cover the buy-in."""
    held = SeatReservation.objects.filter(game=game_id, player__in=player_ids)
    setups = dict(held.values_list("player", "game__series__setup"))
    wallets = wallet_balances(setups.keys())
    return {pk: "short" if wallets.get(pk, 0) < Table(**setup).min_buy_in else "held" for pk, setup in setups.items()}


@news.source("dropped_games")
def dropped_games(player_ids: Collection[int]) -> dict[int, tuple[int, ...]]:
    """Only those who had reserved still see a game that is no longer in its series."""
    since = room_time.now() - timedelta(days=1)
    held = SeatReservation.objects.filter(
        player__in=player_ids, game__status=ScheduledGame.Status.DROPPED, game__starts_at__gt=since
    )
    found: dict[int, tuple[int, ...]] = {}
    for player_id, game_id in held.order_by("game_id").values_list("player", "game"):
        found[player_id] = (*found.get(player_id, ()), game_id)
    return found
