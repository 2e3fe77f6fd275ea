"""Each race is forced, never left to chance, and is run again with its guard off to show that the guard decides it."""

import runpy
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import pytest
from django.db import IntegrityError, OperationalError, connection, transaction

from casino.clock.tick import Tick
from casino.core.db import sql
from casino.core.db.errors import UNAVAILABLE
from casino.core.errors import DealerRefused, Refused
from casino.ledger import accounts
from casino.ledger import services as ledger
from casino.ops.audit.room import audit
from casino.settings import deployment
from gameplay import engine
from gameplay.dealer.cash import TooLate
from gameplay.runtime import services, store
from tables.models import Sitting, Table
from tables.seats import seating, settlement
from tests.support.factories import make_player, make_table, seat_players
from tests.support.live_room import wait_for

pytestmark = pytest.mark.django_db(transaction=True)

BLOCKED = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"


@pytest.fixture
def race(monkeypatch):
    def race(first, second, *, after, patience=lambda: sql.select(BLOCKED)):
        """Holds `first` just after it calls `after`, until `second` has ended or is waiting for a lock.

        Returns what each raised, or None.
        """
        held, released, step = threading.Event(), threading.Event(), getattr(*after)

        def holding(*args, **kwargs):
            result = step(*args, **kwargs)
            if not held.is_set():
                held.set()
                released.wait(30)
            return result

        def run(work):
            try:
                work()
            finally:
                connection.close()

        monkeypatch.setattr(*after, holding)
        with ThreadPoolExecutor() as threads:
            leader = threads.submit(run, first)
            assert held.wait(20), leader.result()
            follower = threads.submit(run, second)
            wait_for(lambda: follower.done() or patience())
            released.set()
        return [each.exception() and type(each.exception()) for each in (leader, follower)]

    return race


@pytest.fixture
def published(monkeypatch):
    """The states that players were shown."""
    states = []

    def publish(group, message):
        if "state" in message:
            states.append(message["state"])

    monkeypatch.setattr(services.bus, "publish", publish)
    return states


@pytest.fixture
def ignore_versions(monkeypatch):
    def write(write):
        return bool(
            Table.objects.filter(pk=write.table_id).update(
                state=write.state, due_at=write.due_at, version=write.replaces + 1
            )
        )

    def ignore():
        monkeypatch.setattr(store, "_write", write)
        monkeypatch.setattr(store, "write_many", lambda writes: list(map(write, writes)))

    return ignore


def sweep(table):
    """So late that whatever can be due is."""
    late = time.time() + 500
    services.run_clocks(store.due_rows([table.pk], late), Tick(late))


def ready_table():
    table = make_table()
    seat_players(table, [500] * 3)
    services.call_dealer(table.pk)
    return table


def dealt_table():
    sweep(table := ready_table())
    return table


def action(table, move):
    """The player to act, and their answer to the decision that is open now."""
    state = store.load(table.pk)
    player_id = state.seats[state.hand.to_act[0]].player_id
    answer = player_id, state.hand_number, state.hand.turn, move
    return player_id, partial(services.call_dealer, table.pk, lambda dealer: dealer.answer(*answer))


def buy_in(table, player, seat=1):
    return partial(seating.sit, table_id=table.pk, player_id=player.pk, seat=seat, amount=500, key="race")


def leave(table, player_id):
    seating.leave(table_id=table.pk, player_id=player_id)
    services.call_dealer(table.pk)


@pytest.mark.parametrize(("locked", "loser"), [(True, ledger.NotEnoughChips), (False, IntegrityError)])
def test_one_wallet_buys_in_at_one_of_two_tables(race, monkeypatch, locked, loser):
    """Without the lock both spend the same chips, and only the ledger's triggers stop the second."""
    player = make_player(chips=500)
    buy_ins = [buy_in(make_table(), player) for _ in range(2)]
    monkeypatch.setattr(type(connection.features), "has_select_for_update", locked)
    assert set(race(*buy_ins, after=(ledger, "_lock"))) == {None, loser}
    assert (Sitting.objects.count(), accounts.wallet_balance(player.pk), audit().problems) == (1, 0, [])


@pytest.mark.parametrize(("locked", "loser"), [(True, Refused), (False, IntegrityError)])
def test_one_of_two_players_gets_a_seat(race, monkeypatch, locked, loser):
    """Without the lock both see it empty, and only a unique index stops the second."""

    @contextmanager
    def unlocked(table_id):
        with transaction.atomic():
            yield Table.objects.get(pk=table_id)

    if not locked:
        monkeypatch.setattr(seating, "lock_for_change", unlocked)
    table, players = make_table(), [make_player(chips=500) for _ in range(2)]
    assert set(race(*[buy_in(table, each) for each in players], after=(seating, "_buy_in_range"))) == {None, loser}
    assert sorted(accounts.wallet_balance(each.pk) for each in players) == [0, 500]


@pytest.mark.parametrize(("checked", "stored"), [(True, "bet"), (False, "check")])
def test_a_timeout_never_undoes_the_action_that_beat_it(race, ignore_versions, checked, stored):
    table = dealt_table()
    _, bet = action(table, engine.Raise(50))
    if not checked:
        ignore_versions()
    assert race(partial(sweep, table), bet, after=(services, "_prepare")) == [None, None]
    assert [each.kind for each in store.load(table.pk).hand.log] == [stored]


@pytest.mark.parametrize(("checked", "answer", "stored"), [(True, TooLate, "check"), (False, None, "bet")])
def test_an_action_never_undoes_the_timeout_that_beat_it(race, ignore_versions, checked, answer, stored):
    table = dealt_table()
    _, bet = action(table, engine.Raise(50))
    if not checked:
        ignore_versions()
    assert race(bet, partial(sweep, table), after=(services, "_prepare")) == [answer, None]
    assert [each.kind for each in store.load(table.pk).hand.log] == [stored]


@pytest.mark.parametrize(("checked", "status"), [(True, "open"), (False, "frozen")])
def test_leaving_and_a_last_action_settle_the_hand_once(race, ignore_versions, checked, status):
    """Without the check both settle it, and the ledger refuses the second."""
    table = dealt_table()
    action(table, engine.Raise(50))[1]()
    action(table, engine.Fold())[1]()
    leaver, fold = action(table, engine.Fold())
    if not checked:
        ignore_versions()
    assert race(fold, partial(leave, table, leaver), after=(services, "_prepare")) == [DealerRefused, None]
    assert (table.hands.count(), Table.objects.get().status) == (1, status)


def test_a_winner_who_leaves_during_settlement_takes_the_winnings(race):
    table = dealt_table()
    winner, bet = action(table, engine.Raise(50))
    bet()
    action(table, engine.Fold())[1]()
    _, fold = action(table, engine.Fold())
    assert race(fold, partial(leave, table, winner), after=(settlement, "post")) == [None, None]
    sweep(table)
    assert (accounts.wallet_balance(winner), audit().problems) == (520, [])


@pytest.mark.parametrize(("ordered", "outcomes"), [(True, {None}), (False, {None, OperationalError})])
def test_the_same_leavers_at_two_tables_do_not_deadlock(race, monkeypatch, ordered, outcomes):
    tables, players = [make_table(), make_table()], [make_player(chips=1000) for _ in range(2)]
    for table, seated in zip(tables, [players, players[::-1]], strict=True):
        for seat, player in enumerate(seated, 1):
            buy_in(table, player, seat)()
            seating.leave(table_id=table.pk, player_id=player.pk)
    if not ordered:
        monkeypatch.setattr(settlement, "_by_player", lambda ids: Sitting.objects.filter(pk__in=ids).order_by("seat"))
    assert set(race(*[partial(sweep, table) for table in tables], after=(settlement, "post"))) == outcomes
    assert [accounts.wallet_balance(each.pk) for each in players] == [1000 if ordered else 500] * 2


@pytest.mark.parametrize(("checked", "deals"), [(True, 1), (False, 2)])
def test_two_sweeps_deal_one_hand(race, ignore_versions, published, checked, deals):
    table = ready_table()
    published.clear()
    if not checked:
        ignore_versions()
    assert race(partial(sweep, table), partial(sweep, table), after=(services, "_prepare")) == [None, None]
    assert len(set(published)) == deals


@pytest.mark.slow
def test_a_process_that_stalls_in_settlement_loses_its_locks_and_freezes_nothing(race):
    options = runpy.run_path(deployment.__file__)["DATABASES"]["default"]["OPTIONS"]["options"]
    table = dealt_table()
    action(table, engine.Fold())[1]()
    _, fold = action(table, engine.Fold())

    def fold_as_a_server_would():
        for option in options.split()[1::2]:  # each follows a "-c"
            sql.select("SELECT set_config(%s, %s, false)", option.split("="))
        fold()

    stalled, resent = race(fold_as_a_server_would, fold, after=(settlement, "post"), patience=lambda: False)
    assert (stalled in UNAVAILABLE, resent) == (True, None)
    assert (table.hands.count(), audit().problems) == (1, [])
