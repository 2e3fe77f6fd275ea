"""A run of whole gaming days. Entries that are numbered after it is made are not part of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import groupby
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils.text import slugify

from casino.accounting.models import DayClosing
from casino.accounting.rollup import day_figures, flows
from casino.accounting.rollup.flows import Flows
from casino.accounting.rollup.subtotals import JournalRange
from casino.accounting.rollup.update import update_books
from casino.clock import room_time
from casino.core.db.prepared import Prepared
from casino.core.db.storage import snapshot
from casino.core.errors import Refused
from casino.core.workbooks import Cells, Heading, Sheet
from casino.ledger import journal
from casino.ledger.models import Account, ClosedDay, Entry
from casino.room.models import Room

DAY = timedelta(days=1)
EARLIEST = date(2000, 1, 1)


@dataclass(frozen=True)
class Period:
    since: date
    until: date
    open_day: date
    first: int  # the numbers of its entries
    last: int
    open_from: int  # the number of the open day's first entry
    starts_at: datetime
    ends_at: datetime | None
    opened_at: datetime  # the open day
    room: Room  # for its chips' value, which cannot change once the books have an entry
    room_name: str
    zone: ZoneInfo
    hash: str | None

    @property
    def closed(self) -> bool:
        return self.until < self.open_day

    @cached_property
    def journal(self) -> JournalRange:
        return JournalRange(self.first, self.last)

    @cached_property
    def flows(self) -> Flows:
        return flows.of(self.journal, self.room.chip_value)

    @cached_property
    def today(self) -> JournalRange:
        """The open day's entries, for a period that includes it."""
        return self.journal.since(self.open_from)

    @cached_property
    def unused(self) -> set[Account.Kind]:
        """The kinds of account that not every room has, and that the books had not used by its end.

        Its reports leave them out, so that those of a closed day never change.
        """
        used = {kind for account, entry, *_ in self.journal.after.totals for kind in (account, entry)}
        unused = {Account.Kind.BOUNTIES, Account.Kind.SEASON_FUND, Account.Kind.COMPENSATION} - used
        if not used & {Account.Kind.MARKER, Entry.Kind.SETTLEMENT}:
            unused |= {Account.Kind.MARKER, Account.Kind.BAD_DEBTS}
        return unused

    @property
    def closed_dates(self) -> tuple[date, date]:
        """The first and last of its days that were closed when it was made."""
        return self.since, min(self.until, self.open_day - DAY)

    def closed_days(self) -> QuerySet[ClosedDay]:
        return ClosedDay.objects.filter(date__range=self.closed_dates).order_by("date")

    @cached_property
    def two_person_off(self) -> list[date]:
        off_today = not self.closed and not day_figures.two_person(self.opened_at, room_time.now())
        return [*Prepared(_days_without_two_person, *self.closed_dates), *[self.open_day] * off_today]

    @property
    def two_person_off_runs(self) -> list[tuple[date, date]]:
        """The first and last of each run of those days."""
        runs = groupby(enumerate(self.two_person_off), lambda each: each[1] - each[0] * DAY)
        return [(run[0][1], run[-1][1]) for run in (list(days) for _, days in runs)]

    @property
    def caption(self) -> str:
        return f"{self.room_name}, gaming days {self.since} to {self.until}"

    def file_name(self, what: str, extension: str, filters: Mapping[str, object] | None = None) -> str:
        """Files that differ have different names, so one with the open day in it says how far it goes."""
        parts = [slugify(self.room_name, allow_unicode=True) or "room", what]
        parts += [
            slugify(f"with {name}" if value is True else f"{name} {value}") for name, value in (filters or {}).items()
        ]
        parts += [str(self.since) if self.since == self.until else f"{self.since}-to-{self.until}"]
        parts += [] if self.closed else [f"up-to-entry-{self.last}"]
        return f"{'-'.join(parts)}.{extension}"

    def facts(self, filters: Mapping[str, object]) -> list[Cells]:
        """What a file says of itself."""
        off = self.two_person_off
        return [
            ["Room", self.room_name],
            ["Gaming days", self.since, self.until],
            ["Status", "Closed", self.hash] if self.closed else ["Status", f"Open, up to entry {self.last}"],
            ["Filters", ", ".join(f"{name}: {value}" for name, value in filters.items()) or "None"],
            ["One chip", self.room.money(1), self.room.currency],
            ["Two-person rules", f"Off on {', '.join(map(str, off))}" if off else "On"],
        ]

    def about_sheet(self, title: str, filters: Mapping[str, object], more: list[Cells]) -> Sheet:
        """A workbook has its facts on a sheet of their own, so that each of the others is a plain table."""
        rows = [*self.facts(filters), ["Time zone", self.zone.key], *more]
        words = [[None if cell is None else str(cell) for cell in row] for row in rows]
        return Sheet("About", [Heading("Report"), Heading(title), Heading("")], words)

    def data(self) -> dict[str, Any]:
        return {
            "since": self.since.isoformat(),
            "until": self.until.isoformat(),
            "starts_at": self.starts_at.astimezone(self.zone).isoformat(),
            "ends_at": self.ends_at and self.ends_at.astimezone(self.zone).isoformat(),
            "closed": self.closed,
            "first_number": self.first,
            "last_number": self.last,
            "hash": self.hash,
        }


def period(since: date | None = None, until: date | None = None) -> Period:
    """Both dates are included. They default to the books' first day and the open day."""
    update_books()
    return as_it_stands(since, until)


def as_it_stands(since: date | None, until: date | None) -> Period:
    """`period`, for a caller that has just made one, and so has brought the books up to date."""
    with snapshot():
        room = Room.current()
        oldest, newest = _first_from(date.min), _last_until(date.max)
        today = newest.date + DAY if newest else journal.open_day() or room.gaming_day(room_time.now())
        until = until or today
        since = since or min(oldest.date if oldest else today, until)
        if problem := problem_with(since, until, today):
            raise Refused(problem)
        opened_at = newest.ends_at if newest else room.day_starts(today)
        open_from = newest.last_number + 1 if newest else 1
        start = _first_from(since) if oldest and since > oldest.date else oldest
        end = _last_until(until) if newest and until < newest.date else newest
        is_open = until == today
        last = journal.last_number() if is_open else 0
    named = None if is_open else end or oldest
    closing = getattr(named, "closing", None)
    # Days before the books began are empty, and are reckoned back from the first one.
    begins, begins_at = (start.date, start.starts_at) if start else (today, opened_at)
    return Period(
        since=since,
        until=until,
        open_day=today,
        first=start.first_number if start else open_from,
        last=last or (end.last_number if end else 0),
        open_from=open_from,
        starts_at=begins_at - (begins - since),
        ends_at=None if is_open else end.ends_at if end else begins_at - (begins - until - DAY),
        opened_at=opened_at,
        room=room,
        room_name=closing.room_name if closing else room.name,
        zone=ZoneInfo(named.time_zone) if named else room.zone,
        hash=closing.hash if closing and end else None,
    )


def closed_part(whole: Period) -> Period | None:
    """The period without the open day, or None if it has no closed one."""
    if not whole.closed and whole.since < whole.open_day:
        whole = period(*whole.closed_dates)
    return whole if whole.hash else None


def _days() -> QuerySet[ClosedDay]:
    return ClosedDay.objects.select_related("closing").defer("closing__chart_of_accounts")


def _first_from(day: date) -> ClosedDay | None:
    return Prepared(lambda day: _days().filter(date__gte=day).order_by("date"), day).first()


def _last_until(day: date) -> ClosedDay | None:
    return Prepared(lambda day: _days().filter(date__lte=day).order_by("-date"), day).first()


def _days_without_two_person(since: date, until: date) -> QuerySet[Any, date]:
    closings = DayClosing.objects.filter(day__date__gte=since, day__date__lte=until, two_person=False)
    return closings.order_by("day").values_list("day", flat=True)


def problem_with(since: date, until: date, today: date) -> str:
    """Why these days are not a period. Empty if they are one."""
    if (latest := max(since, until)) > today:
        return f"The gaming day {latest} has not begun. The open one is {today}."
    if since > until:
        return f"The period starts on {since}, which is after its end on {until}."
    return f"A period cannot start before {EARLIEST}." if since < EARLIEST else ""
