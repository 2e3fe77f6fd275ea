"""The dealer without the rest of the room."""

import subprocess
import sys

import pytest
from msgspec.structs import replace

from casino.clock.tick import Tick
from gameplay import engine
from gameplay.dealer import commands, state
from gameplay.dealer.cash import Dealer
from gameplay.dealer.effects import Closed, HandFinished, SatOut, StoodUp
from tables.models import Sitting, Table

STACKS = {1: 100, 2: 100, 3: 10}
IMPORT_ALL = """
import importlib, pkgutil, sys
before = set(sys.modules)
import gameplay.dealer
for module in pkgutil.iter_modules(gameplay.dealer.__path__):
    importlib.import_module(f"gameplay.dealer.{module.name}")
print(*set(sys.modules) - before)
"""


def test_it_imports_nothing_of_the_room_but_its_errors_and_the_tick():
    loaded = subprocess.check_output([sys.executable, "-c", IMPORT_ALL], text=True).split()
    packages = {name.partition(".")[0] for name in loaded}
    assert not packages & {"django", "channels", "celery", "asyncio", "socket", "tables"}
    assert {name for name in loaded if name.startswith("casino.") and name.count(".") > 1} == {
        "casino.clock.tick",
        "casino.core.errors",
    }


def test_its_statuses_are_the_stored_ones():
    assert {state.PLAYING, state.SITTING_OUT, state.LEAVING} == set(Sitting.Status.values)
    assert {state.OPEN, state.CLOSING, state.CLOSED, state.FROZEN} == set(Table.Status.values)


@pytest.fixture
def dealer():
    """A hand has just been dealt to three players. Seat 3 had only the ante."""
    setup = state.Setup("Table", "california", 6, 10, 10, 10, 100, 0, 0, 20, 0, 8, state.OPEN)
    seats = {n: state.Seat(10 + n, n, 0, "", False, stack, state.PLAYING, None, 0) for n, stack in STACKS.items()}
    dealer = Dealer(state.TableState(1, 0, setup, 0, seats, next_deal=1), 1, lambda: bytes(32))
    dealer.run_clock(Tick(1))
    assert dealer.finish() == []
    return dealer


def test_a_hands_effects_come_in_the_order_that_they_happened(dealer):
    dealer = Dealer(dealer.state, 2)
    while hand := dealer.state.live_hand:
        decision = {"id": "a", "hand": 1, "turn": hand.turn}
        drawing = hand.street is engine.Street.DRAW
        dealer.handle(hand.to_act[0], commands.Draw(cards=(), **decision) if drawing else commands.Call(**decision))
    result = engine.settle(dealer.state.hand)
    assert result.stacks[3] == 0
    assert dealer.finish() == [HandFinished(result, 2), SatOut(13, 2)]


def test_closing_stands_everyone_up_together(dealer):
    closing = replace(dealer.state, hand=None, setup=replace(dealer.state.setup, status=state.CLOSING))
    assert Dealer(closing, 2).finish() == [StoodUp([11, 12, 13]), Closed()]
