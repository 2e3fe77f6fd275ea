"""Profit and loss. It is in money, since a drawer is over or short by less than a chip."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta
from django import forms
from django.db.models import Sum
from django.urls import reverse

from casino.cashier.money import ZERO
from casino.ledger.models import Account, ClosedDay
from tables.models import GAME_NAMES

from ..models import DayRevenue, Subtotal
from ..rollup import day_figures, flows, subtotals
from ..rollup.flows import Flows
from ..rollup.subtotals import JournalRange
from .base import Column, Report, Row, Values, past
from .periods import DAY, Period

Kind = Account.Kind
Span = tuple[date, date]  # gaming days, both included
Figures = dict[str, Decimal]  # by the keys of `LINES`, "profit" and "reversals". A cost is negative


class Heading(NamedTuple):
    label: str
    account_kind: str


LINES = {
    "rake": Heading("Rake and drop", Kind.RAKE),
    "fees": Heading("Tournament fees", Kind.FEES),
    "promotions": Heading("Promotions", Kind.PROMOTIONS),
    "overlays": Heading("Overlays", Kind.OVERLAY),
    "compensation": Heading("Compensation", Kind.COMPENSATION),
    "write_offs": Heading("Write-offs", Kind.BAD_DEBTS),
    "adjustments": Heading("Adjustments", Kind.ADJUSTMENTS),
    "over_short": Heading("Over and short", Kind.OVER_SHORT),
}
OF_GAMES = {line.account_kind: key for key, line in LINES.items() if line.account_kind in DayRevenue.KINDS}
STEPS = {"day": relativedelta(days=1), "week": relativedelta(weeks=1), "month": relativedelta(months=1)}
BREAKDOWNS = {"day": "By day", "week": "By week", "month": "By month", "game": "By game", "stakes": "By stakes"}
NO_GAME, NO_STAKES = "Not from a game", "Not recorded"


def figures(period: Period, spans: Sequence[Span]) -> list[Figures]:
    """For each span of days, in a fixed number of queries. A span may lie before the period, but not after it."""
    return [_figures(each) for each in _flows(period, spans)]


def span_before(since: date, until: date) -> Span:
    """As many months, if these days are whole months, and otherwise as many days."""
    after = until + DAY
    length = relativedelta(after, since) if since.day == after.day == 1 else after - since
    return since - length, since - DAY


def _money(key: str, label: str) -> Column:
    return Column(key, label, "money")


LINE, LABEL = Column("line", "Key", "text", on_page=False), Column("label", "Line", "text")
SINCE, UNTIL = Column("since", "From", "date"), Column("until", "To", "date")
GAME, STAKES = Column("game", "Game", "text"), Column("stakes", "Stakes", "text")
AMOUNTS = [_money(key, line.label) for key, line in LINES.items()]
PROFIT, PREVIOUS, CHANGE = _money("profit", "Profit"), _money("previous", "Period before"), _money("change", "Change")
REVERSALS = Column("reversals", "Of which reversals", "money", sparse=True)
DROP = Column("drop", "Of which drop", "money", sparse=True, follows="rake")
BEFORE = [
    Column("previous_since", "Period before, from", "date"),
    Column("previous_until", "Period before, to", "date"),
]


class ProfitAndLoss(Report):
    """A row for each line or, broken down, a column for each. Either way the rows add up to the totals."""

    slug = "profit-and-loss"
    title = "Profit and loss"
    about = "What the room made, less what it gave away or lost, beside the period before. A cost is negative."
    filters = {"by": forms.ChoiceField(required=False, choices=BREAKDOWNS, widget=forms.HiddenInput)}
    columns = [LABEL, LINE, SINCE, UNTIL, GAME, STAKES, *AMOUNTS, PROFIT, PREVIOUS, CHANGE, REVERSALS, DROP, *BEFORE]

    def __init__(self, period: Period, **filters: Any) -> None:
        super().__init__(period, **filters)
        self.by, self.before = self.chosen.get("by", ""), span_before(period.since, period.until)
        compared = [PROFIT, REVERSALS, PREVIOUS._replace(label="Period before, {} to {}".format(*self.before)), CHANGE]
        self.kept = self.shown = {
            "": [LABEL, LINE, *compared],
            "game": [GAME, *AMOUNTS, *compared, DROP],
            "stakes": [GAME, STAKES, *AMOUNTS, *compared, DROP],
        }.get(self.by, [SINCE, UNTIL, *AMOUNTS, PROFIT, REVERSALS])

    def rows(self, after: int, limit: int) -> list[Row]:
        if self.by in STEPS:
            return self._by_time(after, limit)
        return past(self._by_game if self.by else self._lines(), after, limit)

    def totals(self) -> Values:
        now, before = self._both
        drop = {"drop": sum(row.values["drop"] for row in self._by_game)} if DROP in self.shown else {}
        return now | drop | _compared(now["profit"], before["profit"])

    def data(self, after: int = 0, limit: int = 100) -> Values:
        """Its totals always have the period before, and its dates."""
        data, dates = super().data(after, limit), dict(zip((each.key for each in BEFORE), self.before, strict=True))
        data["totals"] |= self._json(self.totals() | dates, [PREVIOUS, CHANGE, *BEFORE])
        return data

    def _lines(self) -> list[Row]:
        (now, before), rows = self._both, list[Row]()
        for key, line in LINES.items():
            values = {"line": key, "label": line.label, "reversals": _reversals(self._moved[0], line.account_kind)}
            values |= _compared(now[key], before[key])
            rows.append(Row(len(rows) + 1, values, self.entries(account_kind=line.account_kind)))
        return rows

    @cached_property
    def _moved(self) -> list[Flows]:
        """In the period, and in the one before."""
        return _flows(self.period, [(self.period.since, self.period.until), self.before])

    @cached_property
    def _both(self) -> list[Figures]:
        return [_figures(each) for each in self._moved]

    def _by_time(self, after: int, limit: int) -> list[Row]:
        """A row's cursor is its last day."""
        period = self.period
        if after >= period.until.toordinal():
            return []
        spans = list(islice(split(max(period.since, date.fromordinal(after + 1)), period.until, self.by), limit))
        return [
            Row(until.toordinal(), {"since": since, "until": until} | each, self._address(since, until))
            for (since, until), each in zip(spans, figures(period, spans), strict=True)
        ]

    @cached_property
    def _by_game(self) -> list[Row]:
        """The last row has what no game earned or cost, so that the rows add up to the profit."""
        period, (now, before) = self.period, self._both
        today = [] if period.closed else day_figures.revenue(period.today)
        earned, earlier = self._earned(period.closed_dates, today), self._earned(self.before, [])
        link = reverse("report", args=["revenue-by-game"], query={"since": period.since, "until": period.until})
        rows: list[Row] = []
        for game, stakes in sorted(earned.keys() | earlier.keys(), key=_in_order):
            lines = _with_profit({key: period.room.money(earned[game, stakes][key]) for key in LINES})
            values: Values = {"game": GAME_NAMES.get(game, game), "stakes": stakes or NO_STAKES, "reversals": ZERO}
            previous = period.room.money(sum(earlier[game, stakes][key] for key in LINES))
            values |= lines | _compared(lines["profit"], previous)
            values["drop"] = period.room.money(earned[game, stakes]["drop"])
            rows.append(Row(len(rows) + 1, values, link))
        rest, rest_before = (
            _with_profit({key: ZERO if key in OF_GAMES.values() else each[key] for key in LINES})
            for each in (now, before)
        )
        values = {"game": NO_GAME, "stakes": None, "reversals": now["reversals"], "drop": ZERO}
        values |= rest | _compared(rest["profit"], rest_before["profit"])
        return [*rows, Row(len(rows) + 1, values, self._address(period.since, period.until))]

    def _earned(self, closed: Span, today: list[DayRevenue]) -> dict[tuple[str, str], Counter[str]]:
        """Chips by game and stakes, and then by line. The drop is there too, as a part of the rake."""
        saved = DayRevenue.objects.filter(day__date__range=closed).values_list("game", "stakes", "kind")
        earned: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for game, stakes, kind, chips, drop in [
            *saved.annotate(Sum("chips"), Sum("drop")),
            *((row.game, row.stakes, row.kind, row.chips, row.drop) for row in today),
        ]:
            earned[game, stakes if self.by == "stakes" else ""].update({OF_GAMES[kind]: chips, "drop": drop})
        return earned

    def _address(self, since: date, until: date) -> str:
        return reverse("report", args=[self.slug], query={"since": since, "until": until})


def _figures(moved: Flows) -> Figures:
    lines = _with_profit({key: moved.money(line.account_kind) for key, line in LINES.items()})
    return lines | {"reversals": _reversals(moved, *(line.account_kind for line in LINES.values()))}


def _reversals(moved: Flows, *account_kinds: str) -> Decimal:
    """What reversals added to these accounts."""
    chips = sum(line.amount for line in moved.reversals if line.account_kind in account_kinds)
    cents = [each.cents for each in moved.overs_and_shorts if each.undoes and Kind.OVER_SHORT in account_kinds]
    return sum(cents, chips * moved.chip_value)


def _with_profit(lines: Figures) -> Figures:
    return lines | {"profit": sum(lines.values(), ZERO)}


def _compared(profit: Decimal, previous: Decimal) -> Values:
    return {"profit": profit, "previous": previous, "change": profit - previous}


def _in_order(words: tuple[str, str]) -> list[str]:
    """Sorts "ante 5" before "ante 10"."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(20), each.replace(",", "")) for each in words]


def split(since: date, until: date, by: str) -> Iterator[Span]:
    """Days, weeks from Monday, or calendar months. The first and the last are cut to fit."""
    start = {"week": since - since.weekday() * DAY, "month": since.replace(day=1)}.get(by, since)
    while start <= until:
        following = start + STEPS[by]
        yield max(start, since), min(following - DAY, until)
        start = following


def _flows(period: Period, spans: Sequence[Span]) -> list[Flows]:
    """The books' days have no gaps, so a date that is not among them is open, or before them."""
    edges = {day for since, until in spans for day in (since - DAY, until)}
    known = ClosedDay.objects.filter(date__range=(min(edges), min(max(edges), period.open_day - DAY)))
    ends = dict(known.values_list("date", "last_number"))
    saved = Subtotal.objects.in_bulk({ends[day] for day in edges if day in ends})
    at = {day: saved.get(ends.get(day, 0)) or subtotals.blank() for day in edges}
    if period.open_day in edges:
        at[period.open_day] = period.journal.after
    journals = {}
    for since, until in spans:
        journal = JournalRange(at[since - DAY].number + 1, at[until].number)
        journal.before, journal.after = at[since - DAY], at[until]
        journals[since, until] = journal
    moved = flows.of_each(journals, period.room.chip_value)
    return [moved[span] for span in spans]
