import time
from functools import partial
from types import SimpleNamespace

import pytest

from casino.clock import room_time
from casino.clock.tick import Tick
from gameplay import engine
from gameplay.dealer.visibility import view_for
from gameplay.runtime import services, store
from tests.support.factories import make_table, seat_players
from tests.support.playing import play_from


class FieldTable:
    """A table in the database, under a clock that only the test moves."""

    def __init__(self, clock, stacks, wallet, **settings):
        self.clock = clock
        self.table = make_table(**settings)
        self.players = dict(enumerate(seat_players(self.table, stacks, wallet), 1))
        self.wait(0)

    @property
    def state(self):
        return store.load(self.table.pk)

    def view(self, seat):
        return view_for(self.state, self.players[seat].pk)

    def wait(self, seconds, **lost):
        self.clock.now += seconds
        services.process_due([self.table.pk], Tick(self.clock.now, **lost))
        return self.state

    def deal(self):
        self.wait(0)
        return self.wait(self.table.pause_seconds)

    def ask(self, service, seat, **arguments):
        service(table_id=self.table.pk, player_id=self.players[seat].pk, **arguments)
        return self.wait(0)

    def play(self, seat, move, hand=None, turn=None, cached=None):
        state = self.state
        hand, turn = hand or state.hand_number, state.hand.turn if turn is None else turn
        player_id = self.players[seat].pk
        call = partial(play_from, cached) if cached else partial(services.call_dealer, self.table.pk)
        return call(lambda dealer: dealer.answer(player_id, hand, turn, move))

    def play_out(self, until=engine.Street.OVER):
        """Calls, stands pat and declares high."""
        moves = {engine.Street.DRAW: engine.Draw(), engine.Street.DECLARE: engine.Declare("high")}
        state = self.state
        while state.hand.street != until:
            state = self.play(state.hand.to_act[0], moves.get(state.hand.street, engine.Call()))
        return state


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = float(int(time.time()))

        def time(self):
            return self.now

    clock = Clock()
    for module in ("casino.clock.timers", "gameplay.runtime.services", "tables.seats.seating", "tables.services"):
        monkeypatch.setattr(f"{module}.room_time", SimpleNamespace(time=clock.time, now=room_time.now))
    return clock


@pytest.fixture
def felt(db, clock):
    return lambda stacks=(1000, 1000, 1000), wallet=0, **settings: FieldTable(clock, stacks, wallet, **settings)
