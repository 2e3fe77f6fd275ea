"""Each race is forced, and where a lock decides it, is run again with that lock off."""

# ruff: noqa: F811

import time
from functools import partial

import pytest
from django.db import connection, transaction
from django.db.models import QuerySet

from casino.clock.tick import Tick
from casino.core.errors import DealerRefused, Refused
from casino.ledger.accounts import wallet_balance
from casino.ops.audit.room import audit
from casino.players.actors import SYSTEM
from gameplay import engine
from gameplay.runtime import services, store
from tables.models import Sitting
from tables.seats import settlement
from tables.tournaments.books import payments
from tables.tournaments.directing import decisions, director
from tables.tournaments.models import TournamentEntry, locks
from tables.tournaments.services import entering
from tables.tournaments.services import managing as staff
from tests.full_stack.test_races import race  # noqa: F401
from tests.support.factories import make_player, make_tournament, register_players

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def unlock(monkeypatch):
    return lambda: monkeypatch.setattr(QuerySet, "select_for_update", lambda self, **options: self)


def step(tournament):
    director.direct(tournament.pk, Tick(time.time()))


def dealt(**settings):
    """A sit-and-go in its first hand, and its table."""
    tournament = make_tournament(pause_seconds=0, **settings)
    players = register_players(tournament, 3, wallet=100)
    step(tournament)
    table = tournament.tables.get().pk
    for _ in range(2):
        services.process_due([table], Tick(time.time()))
    return tournament, table, players


def fold(table):
    state = store.load(table)
    answer = state.seats[state.hand.to_act[0]].player_id, state.hand_number, state.hand.turn, engine.Fold()
    return partial(services.call_dealer, table, lambda dealer: dealer.answer(*answer))


@pytest.mark.parametrize(("locked", "outcome", "entries"), [(True, [None, Refused], 3), (False, [None, None], 4)])
def test_one_of_two_players_gets_the_last_seat(race, unlock, locked, outcome, entries):
    tournament, rivals = make_tournament(), [make_player(chips=110) for _ in range(2)]
    register_players(tournament, 2)
    if not locked:
        unlock()
    requests = [partial(entering.register, tournament_id=tournament.pk, player_id=each.pk, key="k") for each in rivals]
    assert race(*requests, after=(entering, "why_not_register")) == outcome
    assert TournamentEntry.objects.count() == entries
    assert (wallet_balance(rivals[1].pk), audit().ok) == (110 * locked, locked)


@pytest.mark.parametrize("locked", [True, False])
def test_a_doubled_payout_task_pays_once(race, unlock, locked):
    """Without the lock both workers take it for unpaid: the ledger's key stops the second, and the floor is called."""
    tournament = make_tournament()
    [player] = register_players(tournament, 1)
    entering.unregister(tournament_id=tournament.pk, player_id=player.pk)
    if not locked:
        unlock()
    assert race(director.pay_due, director.pay_due, after=(payments, "_legs")) == [None, None]
    tournament.refresh_from_db()
    assert (wallet_balance(player.pk), not tournament.is_stopped, audit().ok) == (110, locked, locked)


def test_a_doubled_start_seats_everyone_once(race):
    tournament = make_tournament()
    register_players(tournament, 3)
    assert race(partial(step, tournament), partial(step, tournament), after=(decisions, "decide")) == [None, None]
    assert (Sitting.objects.count(), audit().problems) == (3, [])


def test_a_hand_does_not_wait_for_the_tournament(race):
    tournament, table, _ = dealt()
    fold(table)()

    def last_fold():
        with transaction.atomic():
            connection.cursor().execute("SET LOCAL lock_timeout = '1s'")
            fold(table)()

    def hold():
        with locks.locked(tournament.pk):
            payments.add_payouts([])

    assert race(hold, last_fold, after=(payments, "add_payouts"), patience=lambda: False) == [None, None]
    assert store.load(table).hand.over


@pytest.mark.parametrize("hand_first", [True, False])
def test_a_cancellation_counts_a_hand_wholly_or_not_at_all(race, hand_first):
    tournament, table, players = dealt()
    fold(table)()
    cancel = partial(staff.cancel, actor=SYSTEM, tournament_id=tournament.pk)
    if hand_first:
        assert race(fold(table), cancel, after=(settlement, "settle_play_chips")) == [None, None]
    else:
        assert race(cancel, fold(table), after=(decisions, "end")) == [None, DealerRefused]
    director.pay_due()
    assert sorted(wallet_balance(each.pk) for each in players) == ([209, 210, 211] if hand_first else [210] * 3)
    assert audit().problems == []


def test_a_rebuy_as_a_hand_ends_loses_no_chip(race):
    tournament, table, players = dealt(late_levels=1, rebuys=1, rebuy_price=100, rebuy_chips=500)
    fold(table)()
    rebuy = partial(entering.rebuy, tournament_id=tournament.pk, player_id=players[0].pk, key="k")
    assert race(rebuy, fold(table), after=(payments, "charge")) == [None, None]
    assert sum(seat.stack for seat in store.load(table).seats.values()) == 3500
    assert audit().problems == []
