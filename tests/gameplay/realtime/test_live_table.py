import asyncio
import json
import random

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from casino.clock.tick import Tick
from gameplay import bots, engine
from gameplay.dealer.cash import Dealer
from gameplay.dealer.deadlines import due_at
from gameplay.dealer.state import Seat, Setup, TableState
from gameplay.dealer.visibility import view_for
from gameplay.realtime.live_table import LiveTable
from gameplay.runtime.encoding import decode, encode
from tests.support.fake_socket import FakeSocket
from tests.support.table_client import merged


def states(game, stacks, rng):
    """A table of bots and absent people, run by the clock alone."""
    setup = Setup("Test", game, 8, 10, 10, 20, 500, 500, 9, 20, 5, 4, "open")
    seats = {
        n: Seat(n, n, n, f"p{n}", rng.random() < 0.8, stack, "playing", None, 5) for n, stack in enumerate(stacks, 1)
    }
    state, now = TableState(1, 0, setup, 1, seats), 0
    while now is not None:
        yield state
        dealer = Dealer(state, now, lambda: rng.randbytes(32))
        dealer.run_clock(Tick(now))
        dealer.finish()
        state, now = dealer.state, due_at(dealer.state)


@settings(max_examples=25)
@given(st.sampled_from(list(engine.VARIANTS)), st.lists(st.integers(1, 500), min_size=3, max_size=8), st.integers())
def test_a_snapshot_and_its_updates_equal_a_new_snapshot_even_when_versions_are_missed(game, stacks, seed):
    rng = random.Random(seed)
    history = states(game, stacks, rng)
    table = LiveTable(next(history))
    views = {FakeSocket(player_id): None for player_id in (1, 2, 99)}

    async def watch():
        for socket in views:
            table.viewers.add(socket.viewer)
            table.send_snapshot(socket.viewer)
        for _, state in zip(range(80), history, strict=False):
            assert decode(encode(state)) == state
            if rng.random() < 0.3:
                continue
            table.show(rng.choice([state, decode(encode(state))]))
            for socket in views:
                for message in await socket.heard():
                    views[socket] = message.get("view") or merged(views[socket], message["patch"])
                assert views[socket] == json.loads(
                    msgspec.json.encode(view_for(state, socket.viewer.sign_in.player_id))
                )

    asyncio.run(watch())


def test_a_bot_is_shown_only_what_a_player_in_its_seat_is(monkeypatch):
    seen, decide = [], bots.decide
    monkeypatch.setattr(bots, "decide", lambda view, rng: seen.append(view) or decide(view, rng))
    for _, _state in zip(range(60), states("declare", [500] * 5, random.Random(1)), strict=False):
        pass
    assert seen
    assert not any("cards" in seat or "declaration" in seat for view in seen for seat in view["seats"].values())
