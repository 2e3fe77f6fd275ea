from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from casino.room.models import Room
from tables.schedule import clock
from tables.waitlist import clock as waitlists
from tables.waitlist.beat import Beat


class Time:
    """The room's time, which passes only when a test says so."""

    now = datetime(2031, 3, 3, 17, tzinfo=UTC)  # a Monday, at noon in New York, six days before its clocks go forward

    def reach(self, moment, **later):
        self.now = moment + timedelta(**later)
        for _ in range(2):  # every run may be doubled
            clock.run(Beat(self.now))
            waitlists.run(Beat(self.now))


@pytest.fixture
def time(db, monkeypatch):
    time = Time()
    monkeypatch.setattr(timezone, "now", lambda: time.now)
    Room.change(time_zone="America/New_York")
    return time
