"""Profit and loss. It is in money, since a drawer is over or short by less than a chip."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from django import forms
from django.db.models import Sum
from django.urls import reverse

from casino.cashier.money import ZERO
from casino.core import formats
from casino.ledger.models import Account, ClosedDay
from tables.models import GAME_NAMES

from ..models import DayRevenue, Subtotal
from ..played_for import PlayedFor
from ..rollup import day_figures, flows, subtotals
from ..rollup.flows import Flows
from ..rollup.subtotals import JournalRange
from .base import Column, Report, Row, Values, past
from .periods import DAY, Period
from .spans import STEPS, Span, is_whole_months, span_before, split

Kind = Account.Kind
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
BREAKDOWNS = {"day": "By day", "week": "By week", "month": "By month", "game": "By game", "stakes": "By stakes"}
FIRST_HEADINGS = {"day": "Day", "week": "Week", "month": "Month", "game": "Game", "stakes": "Game and stakes"}
NO_GAME = "Not from a game"


def figures(period: Period, spans: Sequence[Span]) -> list[Figures]:
    """For each span of days, in a fixed number of queries. A span may lie before the period, but not after it."""
    return [_figures(each) for each in _flows(period, spans)]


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
    template = "profit"
    breakdowns = [(None, "Summary"), *BREAKDOWNS.items()]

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

    def for_page(self, rows: list[Row]) -> tuple[list[Column], list[Row]]:
        """The profit comes first, so that a phone needs no scrolling to find it."""
        columns = [Column("name", FIRST_HEADINGS.get(self.by, "Line"), "text")]
        columns += [PROFIT if self.by else PROFIT._replace(label="This period")]
        if self.by not in STEPS:
            columns += [PREVIOUS, CHANGE]
        columns += [each._replace(sparse=True) for each in AMOUNTS if self.by]
        columns += [each for each in (DROP, REVERSALS) if each in self.shown]
        return columns, [row._replace(values=row.values | {"name": self._name(row.values)}) for row in rows]

    def _name(self, values: Values) -> str:
        if self.by in STEPS:
            return _span_in_words(values["since"], values["until"])
        stakes = values.get("played_for") if self.by == "stakes" else None
        words = [values.get("label"), values.get("game"), stakes and stakes.in_words(formats.number)]
        return " · ".join(filter(None, words))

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
        for game, stakes in sorted(earned.keys() | earlier.keys()):
            lines = _with_profit({key: period.room.money(earned[game, stakes][key]) for key in LINES})
            values: Values = {"game": GAME_NAMES.get(game, game), "reversals": ZERO}
            values |= {"played_for": stakes, "stakes": stakes.in_words()}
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

    def _earned(self, closed: Span, today: list[DayRevenue]) -> dict[tuple[str, PlayedFor], Counter[str]]:
        """Chips by game and stakes, and then by line. The drop is there too, as a part of the rake."""
        saved = DayRevenue.objects.filter(day__date__range=closed).values_list("game", "played_for", "kind")
        earned: dict[tuple[str, PlayedFor], Counter[str]] = defaultdict(Counter)
        for game, played_for, kind, chips, drop in [
            *saved.annotate(Sum("chips"), Sum("drop")),
            *((row.game, row.played_for, row.kind, row.chips, row.drop) for row in today),
        ]:
            stakes = PlayedFor(**played_for) if self.by == "stakes" else PlayedFor()
            earned[game, stakes].update({OF_GAMES[kind]: chips, "drop": drop})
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


def _span_in_words(since: date, until: date) -> str:
    if since == until:
        return f"{formats.when(since, 'weekday')} {formats.when(since)}"
    if is_whole_months(since, until):
        return formats.when(since, "month")
    return f"{formats.when(since, 'day')} to {formats.when(until)}"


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
