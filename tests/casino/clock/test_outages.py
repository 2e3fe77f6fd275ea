import time

import pytest
from django.db.models import F

from casino.clock import heartbeats, outages
from casino.clock.conditions import Condition
from casino.clock.models import Downtime, Heartbeat
from casino.clock.timers import Timer

BUSY = [Timer(list, print, running=Condition("true"))]


@pytest.fixture
def lost_before(db):
    outages.count(BUSY)
    heartbeats.record("first")
    heartbeats.record("second")
    return outages.count(BUSY).lost_seconds


def test_time_without_a_tick_is_lost_and_counted_once(lost_before):
    Downtime.objects.update(ticked_at=F("ticked_at") - 100)
    reading = outages.count(BUSY)
    assert reading.lost_seconds - lost_before == pytest.approx(100, abs=10)
    assert reading.lost_until == pytest.approx(time.time(), abs=10)
    assert outages.count(BUSY).lost_seconds - lost_before == pytest.approx(100, abs=10)


def test_time_without_one_web_process_is_lost_until_it_is_forgotten(lost_before, monkeypatch):
    monkeypatch.setattr(heartbeats, "AWAY_SECONDS", 10)
    Heartbeat.objects.filter(pk="second").update(seen_at=F("seen_at") - 100)
    assert outages.count(BUSY).lost_seconds - lost_before == pytest.approx(100, abs=10)
    assert [each.process for each in Heartbeat.objects.all()] == ["first"]


def test_players_still_have_time_to_return_after_the_whole_room_was_away(lost_before, monkeypatch):
    monkeypatch.setattr(heartbeats, "AWAY_SECONDS", 5)
    Heartbeat.objects.update(seen_at=F("seen_at") - 100)
    Downtime.objects.update(ticked_at=F("ticked_at") - 100)
    heartbeats.record("restarted")
    first = outages.count(BUSY).lost_seconds
    assert first - lost_before == pytest.approx(100, abs=10)
    time.sleep(0.01)
    assert outages.count(BUSY).lost_seconds > first
    assert Heartbeat.objects.count() == 3


def test_the_last_web_process_is_never_forgotten(lost_before):
    Heartbeat.objects.update(seen_at=F("seen_at") - 100)
    first = outages.count(BUSY).lost_seconds
    time.sleep(0.01)
    assert outages.count(BUSY).lost_seconds > first
    assert Heartbeat.objects.count() == 2


def test_no_time_is_lost_while_everything_runs(lost_before, monkeypatch):
    monkeypatch.setattr(heartbeats, "AWAY_SECONDS", 10)
    assert outages.count(BUSY).lost_seconds == lost_before


def test_a_resting_clock_loses_no_time_and_wants_no_heartbeats(lost_before):
    lost = outages.count([]).lost_seconds
    assert not heartbeats.record("third")
    Heartbeat.objects.update(seen_at=F("seen_at") - 100)
    Downtime.objects.update(ticked_at=F("ticked_at") - 100)
    assert outages.count(BUSY).lost_seconds == lost
    assert heartbeats.record("first")
    assert [each.process for each in Heartbeat.objects.all()] == ["first"]


def test_time_is_lost_if_no_web_process_answers_when_the_clock_wakes(db):
    outages.count(BUSY)
    Downtime.objects.update(awake_since=F("awake_since") - 100)
    assert outages.count(BUSY).lost_seconds == pytest.approx(100, abs=10)


@pytest.mark.parametrize(("timers", "silence", "running"), [(BUSY, 10, False), ([], 10, True), ([], 70, False)])
def test_a_dead_clock_is_told_from_one_that_rests(db, timers, silence, running):
    outages.count(timers)
    Downtime.objects.update(ticked_at=F("ticked_at") - silence)
    assert outages.is_running(outages.seconds_since_tick()) == running
