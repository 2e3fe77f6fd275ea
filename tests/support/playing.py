"""Whole hands through the real dealer, with no server and no waiting."""

from unittest.mock import patch

import msgspec
import pytest

from casino.clock.tick import Tick
from gameplay import bots, engine
from gameplay.dealer.visibility import view_for
from gameplay.history.services import raise_dispute
from gameplay.runtime import services, store
from tables.seats import seating
from tests.support.factories import seat_players


def accept_terms(table):
    """Everyone at the table accepts its terms as they now stand."""
    table.refresh_from_db()
    for sitting in table.sittings.current():
        seating.come_back(table_id=table.pk, player_id=sitting.player_id, shown=table.terms)


def deal(table):
    state = services.call_dealer(table.pk)
    if state.live_hand:
        return state
    return services.call_dealer(table.pk, lambda dealer: dealer.run_clock(Tick(state.next_deal)))


def play(table, choose):
    """Plays the running hand or the next. `choose(state, seat)` gives each move. Returns the last state."""

    def work(dealer):
        state = dealer.state
        while hand := state.live_hand:
            seat = hand.to_act[0]
            dealer.answer(state.seats[seat].player_id, state.hand_number, hand.turn, choose(state, seat))

    deal(table)
    return services.call_dealer(table.pk, work)


def play_from(cached, work):
    """What a server does with its copy of the state, on this thread and so in the test's transaction."""

    async def here(function, *arguments):
        return function(*arguments)

    async def submit(write):
        return store.write_many([write])[0]

    with (
        patch.object(services, "in_thread", here),
        patch.object(services._writer, "submit", submit),
        pytest.raises(StopIteration) as done,
    ):
        services.play(cached, work).send(None)
    return done.value.value


def folding(state, seat):
    return engine.Fold()


def drawing(count):
    """Everyone draws that many, and sees the showdown."""

    def choose(state, seat):
        draw = engine.Draw(state.hand.players[seat].cards[:count])
        return {"draw": draw, "declare": engine.Declare("high")}.get(state.hand.street, engine.Call())

    return choose


def like_bots(rng):
    def choose(state, seat):
        return bots.decide(msgspec.to_builtins(view_for(state, state.seats[seat].player_id), str_keys=True), rng)

    return choose


def disputed_hand(table, complaint):
    """Values for the routes of hands and disputes."""
    player, *_ = seat_players(table, [100] * 3)
    play(table, folding)
    return {
        "number": 1,
        "dispute_id": raise_dispute(player=player, table_id=table.pk, number=1, complaint=complaint).pk,
    }
