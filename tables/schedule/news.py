"""What makes the schedule's feeds differ from one reader to the next."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta

from casino.clock import room_time
from casino.ledger.accounts import wallet_balances
from casino.live import news
from tables import guests
from tables.models import Table
from tables.tournaments.models import TournamentEntry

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
    """Only those who had signed up still see a game that is no longer in its series."""
    since, found = room_time.now() - timedelta(days=1), defaultdict(set)
    dropped = ScheduledGame.objects.filter(status=ScheduledGame.Status.DROPPED)
    reserved = SeatReservation.objects.filter(player__in=player_ids, game__in=dropped, game__starts_at__gt=since)
    entered = TournamentEntry.objects.filter(
        TournamentEntry.SIGNED_UP,
        player__in=player_ids,
        tournament__scheduled__in=dropped,
        tournament__starts_at__gt=since,
    )
    pairs = [*reserved.values_list("player", "game"), *entered.values_list("player", "tournament__scheduled")]
    for player_id, game_id in pairs:
        found[player_id].add(game_id)
    return {pk: tuple(sorted(games)) for pk, games in found.items()}


@news.source("sees_game", default=False, has_subject=True)
def sees_game(player_ids: Collection[int], game_id: int) -> dict[int, bool]:
    lists = ScheduledGame.objects.filter(pk=game_id).values_list("series__guest_list", flat=True)
    return {pk: True for list_id in lists for pk in guests.admitted(list_id, player_ids)}
