"""The days that the page covers, and those that they are compared with."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from dateutil.relativedelta import relativedelta

from casino.accounting.reports import spans
from casino.accounting.reports.periods import DAY
from casino.accounting.reports.spans import Span

MOST_DAYS = 366
MONTH = relativedelta(months=1)


@dataclass(frozen=True)
class Window:
    """Gaming days, both included. It may end after `today`, the open day, as a week that is under way does."""

    since: date
    until: date
    today: date

    @classmethod
    def weeks(cls, day: date, today: date, count: int = 1) -> "Window":
        """The last of them has this day."""
        sunday = day + (6 - day.weekday()) * DAY
        return cls(sunday - (7 * count - 1) * DAY, sunday, today)

    @classmethod
    def months(cls, day: date, today: date, count: int = 1) -> "Window":
        following = day.replace(day=1) + MONTH
        return cls(following - count * MONTH, following - DAY, today)

    @classmethod
    def between(cls, since: date, until: date, today: date) -> "Window":
        """The days so far of a usual period, such as this week, stand for the whole of it."""
        begun = cls(today, today, today).choices(today).values() if until == today else ()
        return next((each for each in begun if each.since == since), cls(since, until, today))

    @property
    def days(self) -> int:
        return (self.until - self.since).days + 1

    @property
    def is_open(self) -> bool:
        return self.until >= self.today

    @property
    def so_far(self) -> Span:
        return self.since, min(self.until, self.today)

    @property
    def noun(self) -> str:
        for noun, choice in self.choices(self.until).items():
            if choice == self:
                return noun
        return "day" if self.days == 1 else f"{self.days} days"

    @property
    def title(self) -> str:
        """Such as "Last week"."""
        if self.noun not in ("week", "month"):
            return {"quarter": "13 weeks", "year": "12 months", "day": "One day"}.get(self.noun, self.noun)
        if self.is_open:
            return f"This {self.noun}"
        return f"Last {self.noun}" if self.after and self.after.is_open else f"An earlier {self.noun}"

    @property
    def dates(self) -> Span:
        """Those that name it. The reports take no future date, so they end today unless that would name another."""
        return self.so_far if self.between(*self.so_far, self.today) == self else (self.since, self.until)

    @property
    def query(self) -> str:
        return "since={}&until={}".format(*self.dates)

    @cached_property
    def before(self) -> "Window":
        return Window(*spans.span_before(self.since, self.until), self.today)

    @property
    def after(self) -> "Window | None":
        return None if self.is_open else Window(*spans.span_after(self.since, self.until), self.today)

    @property
    def compared(self) -> tuple[Span, Span] | None:
        """Its days, and those before. While it is under way: its closed days, and as many from the start of those."""
        if not self.is_open:
            return self.so_far, self.before.so_far
        days = min((self.today - self.since).days, self.before.days)
        now, before = ((start, start + (days - 1) * DAY) for start in (self.since, self.before.since))
        return (now, before) if days else None

    @property
    def step(self) -> str:
        """What one column of a chart stands for."""
        return "day" if self.days <= 31 else "week" if self.days <= 14 * 7 else "month"

    def columns(self, step: str = "") -> list[Span]:
        return list(spans.split(self.since, self.until, step or self.step))

    def begun(self, span: Span) -> Span | None:
        """As much of a span as is not in the future."""
        return (span[0], min(span[1], self.today)) if span[0] <= self.today else None

    def choices(self, day: date) -> dict[str, "Window"]:
        """The usual lengths, each ending with this day's week or month."""
        return {
            "week": self.weeks(day, self.today),
            "month": self.months(day, self.today),
            "quarter": self.weeks(day, self.today, 13),
            "year": self.months(day, self.today, 12),
        }
