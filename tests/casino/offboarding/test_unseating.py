import pytest

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.core.errors import Refused
from casino.ledger.accounts import wallet_balance
from casino.membership.self_limits import start_break
from casino.offboarding.unseating import change_status, unseat_restricted_players
from casino.ops.audit.room import audit
from casino.players.models import Player
from gameplay.engine import Call, Declare, Draw, Fold, Raise
from gameplay.runtime import services, store
from tables.seats import seating
from tests.support.factories import make_staff, make_table, seat_players
from tests.support.playing import deal

pytestmark = pytest.mark.django_db

RAISED = [(2, Raise(100)), (3, Raise(300))]
ALL_IN = [(2, Raise(490)), (3, Call()), (1, Call())]
DRAWN = [*ALL_IN, (2, Draw())]
DECLARING = [*DRAWN, (3, Draw()), (1, Draw()), (3, Call()), (1, Call())]


def hand_after(moves, game="california"):
    """The table, and its players by seat. Seat 2 acts first and has 500 chips."""
    table = make_table(game=game)
    players = dict(enumerate(seat_players(table, [1000, 500, 1000]), 1))
    deal(table)

    def work(dealer):
        for seat, move in moves:
            dealer.answer(players[seat].pk, 1, dealer.state.hand.turn, move)

    services.call_dealer(table.pk, work)
    return table, players


def put_out(player, status="suspended", actor=None):
    change_status(player_id=player.pk, status=status, why="Abuse", actor=actor or make_staff())


@pytest.mark.parametrize("status", ["suspended", "barred"])
def test_being_put_out_in_mid_hand_costs_nobody_a_chip(status):
    table, players = hand_after(RAISED)
    put_out(players[2], status)
    put_out(players[2], status)
    state = services.call_dealer(table.pk)
    assert wallet_balance(players[2].pk) == 500
    assert {number: seat.stack for number, seat in state.seats.items()} == {1: 1000, 3: 1000}
    assert LogEntry.objects.get(action=Action.TABLE_HAND_VOIDED).why == f"A player in it was {status}."
    assert audit().problems == []


@pytest.mark.parametrize(
    ("game", "moves", "stands"),
    [
        ("california", [(2, Fold())], True),
        ("california", ALL_IN, False),
        ("california", DRAWN, True),
        ("declare", DRAWN, False),
        ("declare", [*DECLARING, (2, Declare("low"))], True),
    ],
)
def test_the_hand_stands_only_if_they_have_no_choice_left_to_make(game, moves, stands):
    table, players = hand_after(moves, game)
    put_out(players[2])
    state = store.load(table.pk)
    assert (state.live_hand is not None, state.seats[2].status) == (stands, "leaving")


def test_a_player_cannot_escape_a_hand_by_their_own_choice():
    table, players = hand_after(RAISED)
    seating.leave(table_id=table.pk, player_id=players[3].pk)
    put_out(players[3])
    start_break(actor=players[2], days=1)
    unseat_restricted_players()
    assert store.load(table.pk).hand.pot == 430


def test_staff_cannot_escape_a_hand_by_suspending_an_opponent():
    table, players = hand_after(RAISED)
    Player.objects.filter(pk=players[2].pk).update(role="floor")
    with pytest.raises(Refused, match="You are in this hand"):
        put_out(players[3], actor=Player.objects.get(pk=players[2].pk))
    assert not Player.objects.restricted().exists()
    assert store.load(table.pk).hand.pot == 430
