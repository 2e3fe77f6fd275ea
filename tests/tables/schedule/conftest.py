from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from casino.clock.tick import Tick
from casino.room.models import Room
from tables.waitlist.timers import WAITLISTS
from tests.support.factories import make_staff
from tests.support.schedules import run_schedule_at


class Time:
    """The room's time, which passes only when a test says so."""

    now = datetime(2031, 3, 3, 17, tzinfo=UTC)  # a Monday, at noon in New York, six days before its clocks go forward

    def reach(self, moment, **later):
        self.now = moment + timedelta(**later)
        for _ in range(2):  # every run may be doubled
            run_schedule_at(self.now)
            WAITLISTS.run(Tick(self.now.timestamp()))


@pytest.fixture
def time(db, monkeypatch):
    time = Time()
    monkeypatch.setattr(timezone, "now", lambda: time.now)
    monkeypatch.setattr("casino.clock.timers.room_time", SimpleNamespace(time=lambda: time.now.timestamp()))
    Room.change(time_zone="America/New_York")
    return time


@pytest.fixture
def planner(client):
    client.force_login(make_staff("floor"))
    return client
