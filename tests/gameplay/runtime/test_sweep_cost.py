"""The clock reads nothing of what is not due, and an action leaves the index that says so alone."""

import time

from casino.clock.tick import Tick
from gameplay import engine
from gameplay.runtime import tasks
from gameplay.runtime.timers import TABLES
from tables.models import Table
from tables.tournaments.models import Tournament
from tables.waitlist.models import WaitlistSpot
from tests.support.beat import with_work
from tests.support.costs import reading
from tests.support.factories import make_player, make_table, make_tournament

CROWD = 1000
SWEPT = [Table, Tournament, WaitlistSpot]


def sweep():
    assert not any(timer.due_ids(Tick(time.time())) for timer in tasks.TIMERS)
    assert "tick" in with_work()


def multiply(model, pk, **fields):
    model.objects.filter(pk=pk).update(**fields)
    [row] = model.objects.filter(pk=pk).values()
    model.objects.bulk_create(model(**row | {"id": None}) for _ in range(CROWD))


def test_tables_tournaments_and_waitlists_that_are_not_due_cost_a_tick_nothing(db):
    table, tournaments, later = make_table(), [make_tournament(), make_tournament()], time.time() + 3600
    Tournament.objects.update(due_at=later, starts_at=None)
    sweep()
    alone = reading(sweep, *SWEPT)
    multiply(Table, table.pk, due_at=later, look_at=later)
    for tournament, status in zip(tournaments, ("registering", "running"), strict=True):
        multiply(Tournament, tournament.pk, status=status, due_at=later, lost_seconds=10**6)
    waiting, tables = make_player(), Table.objects.all()
    tables.update(waitlist_due=False)
    WaitlistSpot.objects.bulk_create(WaitlistSpot(table=each, player=waiting) for each in tables)
    assert reading(sweep, *SWEPT) < alone + CROWD // 4


def test_an_action_changes_when_the_clock_looks_only_to_bring_it_forward(felt, clock):
    def look_at():
        return Table.objects.get().look_at

    table = felt(turn_seconds=20, time_bank_seconds=0, pause_seconds=4)
    table.deal()
    table.wait(2)
    assert TABLES.due_ids(Tick(clock.now)) == []
    assert (first_turn_ends := look_at()) == clock.now + 18
    table.play(table.state.hand.to_act[0], engine.Call())
    assert look_at() == first_turn_ends
    assert TABLES.due_ids(Tick(first_turn_ends)) == []
    assert TABLES.due_ids(Tick(clock.now + 20)) == [table.table.pk]
    next_deal = table.play_out().next_deal
    assert look_at() == next_deal < first_turn_ends


def test_a_table_that_no_longer_deals_is_not_looked_at_again(db):
    Table.objects.filter(pk=make_table().pk).update(status=Table.Status.CLOSED, due_at=0, look_at=0)
    assert TABLES.due_ids(Tick(time.time())) == []
    assert Table.objects.get().look_at is None
