from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tables.schedule import recurrence

NEW_YORK = ZoneInfo("America/New_York")
NAMES = ["America/New_York", "Europe/Dublin", "Australia/Lord_Howe", "America/Santiago", "America/Nuuk", "UTC"]
days = st.dates(date(2024, 1, 1), date(2040, 1, 1))
times = st.builds(time, st.sampled_from([0, 1, 2, 3, 19, 23]), st.sampled_from([0, 15, 30, 59]))


def changes(zone):
    noons = [datetime(2031, 1, 1, 12, tzinfo=zone) + timedelta(days=n) for n in range(365)]
    return [noon.date() for noon in noons if noon.utcoffset() != (noon + timedelta(days=1)).utcoffset()]


# Chance alone would seldom land on the night of a change.
NIGHTS = [(day + timedelta(days=n), zone) for zone in map(ZoneInfo, NAMES) for day in changes(zone) for n in (0, 1)]
places = st.sampled_from(NIGHTS) | st.tuples(days, st.sampled_from(NAMES).map(ZoneInfo))


@given(st.sets(st.integers(0, 6), min_size=1), days, st.integers(-3, 90))
def test_the_dates_are_those_found_by_walking_the_calendar(weekdays, first, length):
    walked = [first + timedelta(days=n) for n in range(length + 1)]
    found = recurrence.dates(weekdays, first, first + timedelta(days=length))
    assert found == [day for day in walked if day.weekday() in weekdays]


@given(places, times)
@example((date(2031, 3, 9), NEW_YORK), time(2, 30))
@example((date(2031, 11, 2), NEW_YORK), time(1, 30))
def test_a_start_is_when_the_wall_clock_first_shows_it(place, at):
    day, zone = place
    start, wanted = recurrence.moment(day, at, zone), datetime.combine(day, at)
    around = [start + timedelta(minutes=n) for n in range(-120, 121, 15)]
    showing_it = [each for each in around if each.astimezone(zone).replace(tzinfo=None) == wanted]
    assert recurrence.exists(day, at, zone) == bool(showing_it)
    if showing_it:
        assert start == showing_it[0]
    else:
        assert timedelta(0) < start.astimezone(zone).replace(tzinfo=None) - wanted <= timedelta(hours=1)


@given(places, times, times)
@example((date(2031, 3, 9), NEW_YORK), time(2, 30), time(3))
def test_a_game_closes_after_it_opens_and_within_a_day(place, opens, closes):
    start, end = recurrence.span(place[0], opens, closes, place[1])
    assert timedelta(0) < end - start <= timedelta(hours=25)


@pytest.mark.parametrize(("day", "hours"), [(date(2031, 3, 8), 5), (date(2031, 6, 7), 6), (date(2031, 11, 1), 7)])
def test_closing_time_is_by_the_wall_clock(day, hours):
    start, end = recurrence.span(day, time(22), time(4), NEW_YORK)
    assert (end - start, end.tzinfo) == (timedelta(hours=hours), UTC)
