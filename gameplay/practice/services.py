"""Starting to practice. A player has a practice table for each game and limit, opened again on every visit."""

from django.contrib.auth.hashers import make_password

from casino.core.db.locks import one_at_a_time
from casino.core.errors import Refused
from casino.ledger import limits
from casino.players.models import Player
from gameplay.engine import NO_LIMIT, Limit
from tables.models import Sitting, Table
from tables.seats import play_chips, seating
from tables.services import lock_for_change, require_undrained

BOTS = ("Ace Bot", "Deuce Bot", "Trey Bot")  # no person's name can have a space
CHIPS = 1000
SETUP = {
    "name": "Practice",
    "seats": len(BOTS) + 1,
    "ante": 10,
    "min_bet": 10,
    "min_buy_in": CHIPS,
    "max_buy_in": CHIPS,
    "turn_seconds": 120,
    "time_bank_seconds": 0,
    "pause_seconds": 10,
}
FIXED_BETS = {"ante": 5, "min_bet": 20, "big_bet": 40}


def start(*, player_id: int, game: str, limit: Limit = NO_LIMIT) -> Table:
    """A player who still has their seat goes back to it."""
    with one_at_a_time(f"practice:{player_id}"):
        limits.admit(player_id=player_id)
        require_undrained()
        own = Table.objects.filter(kind=Table.Kind.PRACTICE, game=game, limit=limit.code, sittings__player=player_id)
        table_id = own.values_list("pk", flat=True).first() or _new_table(game, limit).pk
        with lock_for_change(table_id) as table:
            if table.status == Table.Status.CLOSED:
                _open(table, player_id)
            elif table.status == Table.Status.OPEN:
                seating.come_back(table_id=table_id, player_id=player_id)
            else:
                raise Refused(f"Your practice table is {table.status}. Try again in a moment, or try the other game.")
    return table


def _new_table(game: str, limit: Limit) -> Table:
    setup = SETUP | (FIXED_BETS if limit.fixed_wagers else {}) | {"game": game, "limit": limit.code}
    return Table.objects.create(kind=Table.Kind.PRACTICE, status=Table.Status.CLOSED, **setup)


def _open(table: Table, player_id: int) -> None:
    table.status, table.paused = Table.Status.OPEN, False
    table.save(update_fields=["status", "paused"])
    Sitting.objects.bulk_create(
        play_chips.sitting(table_id=table.pk, player_id=pk, seat=seat, chips=CHIPS)
        for seat, pk in enumerate([player_id, *map(_bot_id, BOTS)], 1)
    )


def _bot_id(name: str) -> int:
    """Every practice table has the same bots."""
    return Player.objects.get_or_create(username=name, is_bot=True, defaults={"password": make_password(None)})[0].pk
