"""Everything that the page and the weekly summary say of a window."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from casino.accounting.reports import periods, profit
from casino.accounting.reports.receivables import AGES, Receivables
from casino.accounting.reports.spans import Span
from casino.ledger.models import Account

from ..window import Window
from . import games, hours
from .players import Turnout, turnout

Amount = Decimal | int
LONG_DAYS = 30  # for a debt


def first_day(ever: periods.Period) -> date:
    """Of the books or of play, since a freeroll has no entries."""
    return min(ever.since, hours.first_day() or ever.since)


class Measure(NamedTuple):
    """A figure for the window, and the pair by which it is compared with the one before."""

    value: Amount
    compared: tuple[Amount, Amount] | None

    @property
    def is_nil(self) -> bool:
        return not (self.value or any(self.compared or ()))

    @property
    def direction(self) -> str:
        now, before = self.compared or (0, 0)
        return "up" if now > before else "down" if now < before else ""

    @property
    def change(self) -> str:
        """Such as "up 12%". From nothing, or across zero, a percentage would mean nothing."""
        now, before = map(Decimal, self.compared or (0, 0))
        percent = round(100 * abs(now - before) / before) if before > 0 and now >= 0 else 0
        return f"{self.direction} {percent}%" if percent else self.direction


class Totals:
    def __init__(self, window: Window, began: date) -> None:
        """A window is not compared with days before the room `began`."""
        self.window, self.period = window, periods.as_it_stands(*window.so_far)
        self.compared = window.compared if window.compared and window.compared[1][1] >= began else None
        self._columns = [span for each in window.columns() if (span := window.begun(each))]
        earlier = [window.before.so_far, *window.before.columns(window.step)]
        self._all = [window.so_far, *self._columns, *earlier, *(self.compared or ())]

    def measure(self, of: Callable[[Span], Amount]) -> Measure:
        return Measure(of(self.window.so_far), self.compared and (of(self.compared[0]), of(self.compared[1])))

    def revenue(self, span: Span) -> Decimal:
        """Rake and fees, less overlays, as in the revenue reports."""
        return sum((self._money[span][line] for line in profit.OF_GAMES.values()), Decimal(0))

    def profit(self, span: Span) -> Decimal:
        return self._money[span]["profit"]

    def table_hours(self, span: Span) -> Decimal:
        return self._table_hours[span]

    def players(self, span: Span) -> int:
        return (self.turnout.get(span) or self._compared_turnout[span]).players

    @property
    def has_revenue(self) -> bool:
        """A club that takes nothing is shown its play instead."""
        return any(self.revenue(span) for span in self._all)

    @property
    def is_blank(self) -> bool:
        """Whether nobody had played by its end, and there is nothing else to tell."""
        has_played = (hours.first_day() or date.max) <= self.window.until
        return not (has_played or self.dates or self.owed or any(self._money[self.window.so_far].values()))

    @cached_property
    def turnout(self) -> dict[Span, Turnout]:
        return turnout([self.window.so_far, *self._columns])

    @cached_property
    def dates(self) -> list[games.Date]:
        return games.dates(self.period)

    @property
    def played(self) -> int:
        return sum(each.was_played for each in self.dates)

    @property
    def off(self) -> int:
        return len(self.dates) - self.played

    @cached_property
    def owed(self) -> dict[str, int] | None:
        """Chips, in all and by age. None for a room that had given no credit."""
        return None if Account.Kind.MARKER in self.period.unused else Receivables(self.period).totals()

    @property
    def long_owed(self) -> int:
        owed = self.owed
        return owed["owed"] - sum(owed[age.key] for age, days in AGES.items() if days <= LONG_DAYS) if owed else 0

    @cached_property
    def _compared_turnout(self) -> dict[Span, Turnout]:
        return turnout(set(self.compared or ()) - self.turnout.keys(), ("new", "returning"))

    @cached_property
    def _money(self) -> dict[Span, dict[str, Decimal]]:
        return dict(zip(self._all, profit.figures(self.period, self._all), strict=True))

    @cached_property
    def _table_hours(self) -> dict[Span, Decimal]:
        return hours.table_hours(self._all)
