import time

import pytest
from django.db.models import F

from casino.players.models import Player
from gameplay.models import Clock, Pulse
from gameplay.runtime import clock as room_clock
from gameplay.runtime import tasks
from tables.seats import seating


def test_an_outage_gives_the_turn_its_lost_time_back_once(felt, clock):
    table = felt(turn_seconds=20, time_bank_seconds=0)
    table.deal()
    outage = {"lost_seconds": 300, "lost_until": clock.now + 308}  # it began 8 seconds into the turn
    assert table.wait(308, **outage).turn_ends == clock.now + 12
    assert table.wait(11, **outage).hand.log == ()
    assert len(table.wait(1, **outage).hand.log) == 1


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


@pytest.fixture
def swept(db):
    room_clock.pulse("first")
    room_clock.pulse("second")
    return room_clock.read().lost_seconds


def test_time_without_a_sweep_is_lost_and_counted_once(swept):
    Clock.objects.update(swept_at=F("swept_at") - 100)
    reading = room_clock.read()
    assert reading.lost_seconds - swept == pytest.approx(100, abs=10)
    assert reading.lost_until == pytest.approx(time.time(), abs=10)
    assert room_clock.read().lost_seconds - swept == pytest.approx(100, abs=10)


def test_time_without_one_web_process_is_lost_until_it_is_forgotten(swept, monkeypatch):
    monkeypatch.setattr(room_clock, "AWAY_SECONDS", 10)
    Pulse.objects.filter(pk="second").update(seen_at=F("seen_at") - 100)
    assert room_clock.read().lost_seconds - swept == pytest.approx(100, abs=10)
    assert [pulse.process for pulse in Pulse.objects.all()] == ["first"]


def test_players_still_have_time_to_return_after_the_whole_room_was_away(swept, monkeypatch):
    monkeypatch.setattr(room_clock, "AWAY_SECONDS", 5)
    Pulse.objects.update(seen_at=F("seen_at") - 100)
    Clock.objects.update(swept_at=F("swept_at") - 100)
    room_clock.pulse("restarted")
    first = room_clock.read().lost_seconds
    assert first - swept == pytest.approx(100, abs=10)
    time.sleep(0.01)
    assert room_clock.read().lost_seconds > first
    assert Pulse.objects.count() == 3


def test_the_last_web_process_is_never_forgotten(swept):
    Pulse.objects.update(seen_at=F("seen_at") - 100)
    first = room_clock.read().lost_seconds
    time.sleep(0.01)
    assert room_clock.read().lost_seconds > first
    assert Pulse.objects.count() == 2


def test_no_time_is_lost_while_everything_runs(swept, monkeypatch):
    monkeypatch.setattr(room_clock, "AWAY_SECONDS", 10)
    assert room_clock.read().lost_seconds == swept


@pytest.mark.parametrize(("back_for", "given_back"), [(0, 0), (31, 4)])
def test_a_turn_shows_its_time_given_back_once_the_room_has_settled(felt, clock, monkeypatch, back_for, given_back):
    monkeypatch.setattr(room_clock, "AWAY_SECONDS", 1000)
    monkeypatch.setattr(room_clock, "SETTLED_SECONDS", 30)
    clock.now -= 60
    table = felt(turn_seconds=120)
    before = table.deal()
    back_at = time.time() - back_for
    Clock.objects.update_or_create(pk=1, defaults={"swept_at": back_at, "lost_seconds": 4, "lost_until": back_at})
    tasks.sweep()
    after = table.state
    assert (after.turn_ends, after.hand) == (before.turn_ends + given_back, before.hand)
    tasks.sweep()
    assert table.state == after
