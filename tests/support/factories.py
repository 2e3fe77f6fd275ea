import time
from itertools import count

from allauth.mfa.totp.internal import auth as totp

from casino.cashier.services.sales import sell_chips
from casino.players.actors import SYSTEM
from casino.players.models import Player
from casino.room.models import Room
from tables.seats import seating
from tables.services import open_table
from tables.tournaments.services import entering
from tables.tournaments.services import managing as tournaments

PASSWORD = "correct horse battery"
TOTP_SECRET = "A" * 32
serial = count(1)


def make_player(name=None, chips=0, **fields):
    player = Player.objects.create_user(name or f"player{next(serial)}", password=PASSWORD, **fields)
    if chips:
        sell_chips(player=player, amount=chips, key=f"test-{next(serial)}", actor=SYSTEM)
    return player


def make_staff(role="manager", name=None, **fields):
    """With two-factor sign-in, so that `force_login` opens their pages. The sign-in form also wants `totp_code()`."""
    staff = make_player(name, role=role, **fields)
    totp.TOTP.activate(staff, TOTP_SECRET)
    return staff


def make_club(name=None):
    """Makes the room a club, and returns its host."""
    Room.change(kind=Room.Kind.CLUB, two_person=False)
    return make_staff(name=name)


def totp_code(secret=TOTP_SECRET):
    return totp.format_hotp_value(totp.hotp_value(secret, int(time.time()) // 30))


def make_table(**settings):
    return open_table(actor=SYSTEM, **{"name": f"Table {next(serial)}", "min_buy_in": 100} | settings)


def seat_players(table, stacks, wallet=0):
    """Seats a new player with each stack, from seat 1, leaving `wallet` chips in each wallet."""
    players = [make_player(chips=stack + wallet) for stack in stacks]
    for seat, (player, stack) in enumerate(zip(players, stacks, strict=True), 1):
        seating.sit(table_id=table.pk, player_id=player.pk, seat=seat, amount=stack, key="first")
    return players


def make_tournament(levels=((10, 20, 600), (20, 40, 600), (50, 100, 600)), **settings):
    """A sit-and-go for three, unless the settings say otherwise."""
    structure = tournaments.save_structure(actor=SYSTEM, name=f"Structure {next(serial)}", levels=levels)
    defaults = {
        "name": f"Tournament {next(serial)}",
        "starting_stack": 1000,
        "buy_in": 100,
        "fee": 10,
        "max_entries": 3,
    }
    return tournaments.create(actor=SYSTEM, structure=structure, **defaults | settings)


def register_players(tournament, count, wallet=0, **fields):
    """Registers new players, leaving `wallet` chips in each wallet."""
    players = [make_player(chips=tournament.entry_cost + wallet, **fields) for _ in range(count)]
    for player in players:
        entering.register(tournament_id=tournament.pk, player_id=player.pk, key="first")
    return players
