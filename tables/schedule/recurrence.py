"""From dates and a time on the room's wall clock to moments. Pure functions."""

from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from dateutil import rrule, tz

WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def dates(weekdays: Collection[int], first: date, last: date) -> list[date]:
    """Those from `first` to `last` that fall on the weekdays, Monday being 0. With no weekdays, `first` alone."""
    if not weekdays:
        return [first] if first <= last else []
    return [day.date() for day in rrule.rrule(rrule.WEEKLY, first, byweekday=list(weekdays), until=last)]


def moment(day: date, at: time, zone: tzinfo) -> datetime:
    """A time that the clocks jump over moves forward with them, and one that happens twice is the first."""
    return datetime.combine(day, at, zone).astimezone(UTC)


def exists(day: date, at: time, zone: tzinfo) -> bool:
    return tz.datetime_exists(datetime.combine(day, at, zone))


def span(day: date, opens: time, closes: time, zone: tzinfo) -> tuple[datetime, datetime]:
    """Closing is by the wall clock too, after midnight if need be. A game inside the skipped hour keeps its length."""
    last_day = day + timedelta(days=closes <= opens)
    start, end = moment(day, opens, zone), moment(last_day, closes, zone)
    return start, end if end > start else start + (datetime.combine(last_day, closes) - datetime.combine(day, opens))
