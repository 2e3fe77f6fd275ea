"""Arithmetic on spans of gaming days."""

from collections.abc import Iterator
from datetime import date

from dateutil.relativedelta import relativedelta

from .periods import DAY

Span = tuple[date, date]  # both included

STEPS = {"day": relativedelta(days=1), "week": relativedelta(weeks=1), "month": relativedelta(months=1)}


def is_whole_months(since: date, until: date) -> bool:
    return since.day == (until + DAY).day == 1


def span_before(since: date, until: date) -> Span:
    return since - _length(since, until), since - DAY


def span_after(since: date, until: date) -> Span:
    return until + DAY, until + DAY + _length(since, until) - DAY


def split(since: date, until: date, by: str) -> Iterator[Span]:
    """Days, weeks from Monday, or calendar months. The first and the last are cut to fit."""
    start = {"week": since - since.weekday() * DAY, "month": since.replace(day=1)}.get(by, since)
    while start <= until:
        following = start + STEPS[by]
        yield max(start, since), min(following - DAY, until)
        start = following


def _length(since: date, until: date) -> relativedelta:
    """In months, if these days are whole months, and otherwise in days."""
    after = until + DAY
    return relativedelta(after, since) if is_whole_months(since, until) else relativedelta(days=(after - since).days)
