from itertools import count

from casino.cashier.services import sell_chips
from casino.players.models import Player
from tables import seating
from tables.services import open_table

PASSWORD = "correct horse battery"
serial = count(1)


def make_player(name=None, chips=0, **fields):
    player = Player.objects.create_user(name or f"player{next(serial)}", password=PASSWORD, **fields)
    if chips:
        sell_chips(player=player, amount=chips, key=f"test-{next(serial)}", cashier=None)
    return player


def make_table(**settings):
    return open_table(**{"name": f"Table {next(serial)}", "min_buy_in": 100} | settings)


def seat_players(table, stacks, wallet=0):
    """Seats a new player with each stack, from seat 1, leaving `wallet` chips in each wallet."""
    players = [make_player(chips=stack + wallet) for stack in stacks]
    for seat, (player, stack) in enumerate(zip(players, stacks, strict=True), 1):
        seating.sit(table_id=table.pk, player_id=player.pk, seat=seat, amount=stack, key="first")
    return players
