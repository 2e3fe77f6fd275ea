import time

import pytest

from casino.clock import heartbeats, outages
from casino.clock.models import Downtime
from casino.clock.tick import Tick
from casino.players.models import Player
from gameplay.dealer import commands
from gameplay.runtime import services, tasks
from tables.seats import seating


def test_an_outage_gives_the_turn_its_lost_time_back_once(felt, clock):
    table = felt(turn_seconds=20, time_bank_seconds=0)
    table.deal()
    outage = {"lost_seconds": 300, "lost_until": clock.now + 308}  # it began 8 seconds into the turn
    assert table.wait(308, **outage).turn_ends == clock.now + 12
    assert table.wait(11, **outage).hand.log == ()
    assert len(table.wait(1, **outage).hand.log) == 1


def test_lost_time_that_only_a_move_saw_is_not_taken_off_the_next_outage(felt, clock):
    """As when the system clock steps forward and back while no tick runs."""
    table = felt(turn_seconds=20, time_bank_seconds=0)
    state = table.deal()
    player_id, move = state.seats[state.hand.to_act[0]].player_id, commands.Call(id="a", hand=1, turn=state.hand.turn)
    services.call_dealer(table.table.pk, lambda dealer: dealer.handle(player_id, move, Tick(clock.now, 50, clock.now)))
    assert len(table.wait(30, lost_seconds=30, lost_until=clock.now + 30).hand.log) == 1


def test_an_interrupted_turn_has_time_to_reconnect(felt, clock):
    table = felt(turn_seconds=20, time_bank_seconds=0)
    table.deal()
    assert table.wait(79, lost_seconds=60, lost_until=clock.now + 79).turn_ends == clock.now + 5


def test_an_outage_before_a_turn_adds_nothing_to_it(felt, clock):
    table = felt(turn_seconds=20, time_bank_seconds=0)
    table.deal()
    assert len(table.wait(20, lost_seconds=60, lost_until=clock.now - 1).hand.log) == 1


def test_a_bot_plays_on_while_the_clock_is_held(felt, clock, settings):
    settings.DEMO = True
    table = felt(turn_seconds=20)
    Player.objects.update(is_bot=True)
    table.ask(seating.come_back, 1)
    table.deal()
    assert len(table.wait(3, lost_seconds=3, lost_until=clock.now + 3).hand.log) == 1


@pytest.mark.parametrize(("back_for", "given_back"), [(0, 0), (31, 4)])
def test_a_turn_shows_its_time_given_back_once_the_room_has_settled(felt, clock, monkeypatch, back_for, given_back):
    monkeypatch.setattr(heartbeats, "AWAY_SECONDS", 1000)
    monkeypatch.setattr(outages, "SETTLED_SECONDS", 30)
    clock.now -= 60
    table = felt(turn_seconds=120)
    before = table.deal()
    back_at = time.time() - back_for
    Downtime.objects.create(ticked_at=back_at, awake_since=back_at, lost_seconds=4, lost_until=back_at)
    tasks.run_tick()
    after = table.state
    assert (after.turn_ends, after.hand) == (before.turn_ends + given_back, before.hand)
    tasks.run_tick()
    assert table.state == after
