from datetime import UTC, date, datetime, timedelta

from hypothesis import example, given
from hypothesis import strategies as st

from casino.room.models import Room

ZONES = ["UTC", "America/Los_Angeles", "Europe/London", "Australia/Lord_Howe", "America/Havana", "Pacific/Kiritimati"]


def test_a_night_belongs_to_the_day_on_which_it_began():
    room = Room(time_zone="America/Los_Angeles", day_ends_hour=6)
    assert room.gaming_day(datetime(2027, 1, 2, 13, 59, tzinfo=UTC)) == date(2027, 1, 1)
    assert room.gaming_day(datetime(2027, 1, 2, 14, 0, tzinfo=UTC)) == date(2027, 1, 2)
    assert room.day_starts(date(2027, 3, 14)) - room.day_starts(date(2027, 3, 13)) == timedelta(hours=23)


@given(st.sampled_from(ZONES), st.integers(0, 23), st.datetimes(datetime(2026, 1, 1), datetime(2029, 1, 1)))
@example("America/Los_Angeles", 2, datetime(2027, 3, 14, 10))
@example("America/Los_Angeles", 1, datetime(2027, 11, 7, 9, 30))
def test_every_instant_is_in_one_gaming_day(zone, hour, at):
    room, at = Room(time_zone=zone, day_ends_hour=hour), at.replace(tzinfo=UTC)
    day = room.gaming_day(at)
    assert room.day_starts(day) <= at < room.day_starts(day + timedelta(days=1))
