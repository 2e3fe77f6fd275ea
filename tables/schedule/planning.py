"""The planning rule: what becomes of each date, given its series and its own changes. Pure functions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta, tzinfo

from django.db.models import TextChoices

from . import recurrence

HORIZON = timedelta(weeks=8)


class Status(TextChoices):
    PLANNED = "planned"
    RUNNING = "running"  # its tables are open
    DONE = "done"  # they have closed, or its tournament has started
    CALLED_OFF = "called_off"  # by the clock
    SKIPPED = "skipped"  # by staff
    DROPPED = "dropped"  # its series no longer has this date


CHANGEABLE = (Status.PLANNED, Status.SKIPPED, Status.DROPPED)


@dataclass(frozen=True)
class Rule:
    """When a series is played. A one-off has no weekdays, and its last day is its first."""

    weekdays: tuple[int, ...]
    first: date
    last: date | None
    starts: time
    closes: time | None
    zone: tzinfo
    ended: bool = False

    def covers(self, day: date) -> bool:
        return not self.ended and self.first <= day <= (self.last or day)

    def has(self, day: date) -> bool:
        return self.covers(day) and (not self.weekdays or day.weekday() in self.weekdays)

    def span(self, day: date) -> tuple[datetime, datetime | None]:
        if self.closes is None:
            return recurrence.moment(day, self.starts, self.zone), None
        return recurrence.span(day, self.starts, self.closes, self.zone)

    def horizon(self, now: datetime) -> date:
        return max(now.astimezone(self.zone).date(), self.first) + HORIZON


@dataclass(frozen=True)
class Date:
    date: date  # the series' day that it stands for
    starts_at: datetime
    closes_at: datetime | None
    status: str = Status.PLANNED
    moved: bool = False
    skipped: bool = False


def plan(rule: Rule, was: Rule, dates: Sequence[Date], now: datetime) -> list[Date]:
    """The same dates in the same order, as they stand under `rule`, and then any new ones. `was` is the last rule.

    A day has one game. One that is on keeps its day, and so a series makes no game on a day that one has moved to.
    """
    planned, taken = {}, set()
    for old in sorted(dates, key=_claim):
        new = _retimed(old, rule, now)
        day = new.starts_at.astimezone(rule.zone).date() if new.moved else new.date
        if _is_open(new, now):
            crowded_out = day in taken and not _is_on(old)
            if crowded_out or not (_keeps_moved(rule, was, old, day) if old.moved else rule.has(day)):
                new = replace(new, status=Status.DROPPED)
            else:
                new = replace(new, status=Status.SKIPPED if new.skipped else Status.PLANNED)
        if new.status not in (Status.DROPPED, Status.CALLED_OFF):
            taken.add(day)
        planned[old.date] = new
    today = now.astimezone(rule.zone).date()
    days = recurrence.dates(rule.weekdays, max(rule.first, today), rule.horizon(now))
    added = (Date(day, *rule.span(day)) for day in days if rule.has(day) and day not in planned and day not in taken)
    return [*(planned[each.date] for each in dates), *(each for each in added if each.starts_at > now)]


def _is_on(each: Date) -> bool:
    return each.status in (Status.PLANNED, Status.RUNNING, Status.DONE) and not each.skipped


def _is_open(each: Date, now: datetime) -> bool:
    """Whether it can still be changed."""
    return each.status == Status.PLANNED or (each.status in CHANGEABLE and each.starts_at > now)


def _claim(each: Date) -> tuple[bool, bool, bool, date]:
    """The order in which dates get their days."""
    return not _is_on(each), each.status == Status.DROPPED, not each.moved, each.date


def _retimed(each: Date, rule: Rule, now: datetime) -> Date:
    """It follows its series' times, unless it has its own or the new start has passed."""
    starts_at, closes_at = rule.span(each.date)
    new = replace(each, starts_at=starts_at, closes_at=closes_at)
    return new if not each.moved and rule.has(each.date) and starts_at > now and _is_open(new, now) else each


def _keeps_moved(rule: Rule, was: Rule, each: Date, day: date) -> bool:
    """A moved date may be on any weekday. Moved outside its series' span, it stays until that end is brought in.

    Once dropped, it comes back when the span grows to reach it, or when the series has the date that it stands for.
    """
    if each.status == Status.DROPPED:
        return rule.covers(day) and (not was.covers(day) or rule.has(each.date))
    if rule.covers(day):
        return True
    if rule.ended or not rule.weekdays:
        return False
    return rule.first <= was.first if day < rule.first else (rule.last or date.max) >= (was.last or date.max)
