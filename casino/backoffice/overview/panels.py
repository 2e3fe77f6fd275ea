"""The owner's figures as the page shows them: each chart with its table, and links to what is behind it."""

import math
from collections.abc import Callable, Iterable, Sequence
from datetime import time
from decimal import Decimal
from functools import cache, partial
from html import escape
from itertools import zip_longest
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.safestring import SafeString

from casino.accounting.reports.periods import DAY
from casino.accounting.reports.receivables import AGES, OLDEST
from casino.accounting.reports.spans import Span, is_whole_months
from casino.core import formats
from casino.core.charts import Piece, column_chart, strip
from casino.ledger import accounts
from casino.ledger.models import Account, Entry
from casino.room.models import Room

from .figures import games, hours
from .figures.players import Turnout
from .figures.totals import LONG_DAYS, Amount, Totals
from .window import Window

Panel = dict[str, Any]
NIL = "\N{EN DASH}"
SHADES = 5  # of a busy hour
FEWEST_HOURS = 6  # across the grid
MOST_SERIES = 8  # in the chart. The table has them all


class Cell(NamedTuple):
    text: str
    link: str = ""
    style: str = ""  # of a square, which may be too small to show its text

    def html(self) -> str:
        text = escape(self.text)
        inside = f'<a href="{escape(self.link)}">{text}</a>' if self.link else text
        return f'<td class="{self.style}" title="{text}">{inside}</td>' if self.style else f"<td>{inside}</td>"


class Sheet(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    total: Sequence[Cell] = ()

    def body(self) -> SafeString:
        return SafeString("".join(f"<tr>{_html(row)}</tr>" for row in self.rows))

    def foot(self) -> SafeString:
        return _html(self.total)


def address(route: str, span: Span, *args: str, **filters: Any) -> str:
    return "&".join(filter(None, [f"{_path(route, *args)}?since={span[0]}&until={span[1]}", urlencode(filters)]))


def in_words(span: Span, style: str = "day") -> str:
    since, until = span
    if since == until:
        return formats.when(since, "short_day" if style == "day" else style)
    return f"{formats.when(since, 'day' if since.year == until.year else style)} {NIL} {formats.when(until, style)}"


def tiles(totals: Totals) -> list[Panel]:
    """A figure that is zero now and before is left out, unless every room has it."""
    money = partial(formats.money, currency=totals.period.room.currency)
    so_far = totals.window.so_far
    measures: list[tuple[str, Callable[[Span], Amount], Callable[[Any], str], str]] = [
        ("Revenue", totals.revenue, money, "#trend"),
        ("Profit", totals.profit, money, address("report", so_far, "profit-and-loss")),
        ("Players", totals.players, formats.number, "#players"),
        ("Table-hours", totals.table_hours, formats.number, "#hours"),
    ]
    shown = []
    for label, of, write, link in measures:
        if not (measure := totals.measure(of)).is_nil or write is not money:
            pair = [write(each) for each in measure.compared or ()]
            shown.append(
                {"label": label, "value": write(measure.value), "measure": measure, "pair": pair, "link": link}
            )
    return shown


def trend(totals: Totals) -> Panel:
    """Revenue beside the period before, or table-hours for a room that has none."""
    window, earns = totals.window, totals.has_revenue
    of = totals.revenue if earns else totals.table_hours
    write = partial(formats.money, currency=totals.period.room.currency) if earns else formats.number

    def cells(span: Span | None) -> list[Cell]:
        if not span:
            return [Cell(""), Cell("")]
        link = address("report", span, "revenue-by-game") if earns else address("entries", span)
        return [Cell(_column_name(window, span)), Cell(write(of(span)), link)]

    columns, names, rows = [], [], []
    for whole, before in zip_longest(window.columns(), window.before.columns(window.step)):
        now = whole and window.begun(whole)
        style = "now open" if now and now[1] == window.today else "now"
        columns.append([_piece(window, before, of, write, "before"), _piece(window, now, of, write, style)])
        names.append(_mark(window, whole) if whole else "")
        rows.append(
            [*(cells(now) if now or not whole else [Cell(_column_name(window, whole)), Cell("")]), *cells(before)]
        )
    what = "Revenue" if earns else "Table-hours"
    total = [Cell("In all"), cells(window.so_far)[1], Cell("In all"), cells(window.before.so_far)[1]]
    return {
        "what": what,
        "earns": earns,
        "chart": (chart := column_chart(columns, names)).bars and chart,
        "sheet": Sheet([window.step, what, "Before", what], rows, total),
        "entries": address("entries", window.so_far),
        "report": address("report", window.so_far, "profit-and-loss", by=window.step),
    }


def busy_hours(totals: Totals) -> Panel | None:
    window, room = totals.window, totals.period.room
    if not (busy := hours.by_weekday(window.so_far, room)):
        return None
    order, played = hours.in_order(room), {hour for _, hour in busy}
    first, *_, last = sorted([order.index(hour) for hour in played] * 2)
    width = max(last - first + 1, FEWEST_HOURS)
    across = order[min(first, 24 - width) :][:width]
    days = sorted((window.since + n * DAY for n in range(min(window.days, 7))), key=lambda day: day.weekday())
    weekdays = {day.weekday(): formats.when(day, "weekday") for day in days}
    times = {hour: formats.when(time(hour), "hour") for hour in across}
    once, average = window.days <= 7, cache(_average)

    def grid(measure: str, label: str) -> Panel:
        values = {key: getattr(each, measure) for key, each in busy.items()}
        most = max(values.values()) or 1
        cells = {key: Cell(average(n), style=f"shade-{math.ceil(SHADES * n / most)}") for key, n in values.items()}
        rows = [(name, _html(cells.get((day, hour), Cell("")) for hour in across)) for day, name in weekdays.items()]
        return {"label": label, "rows": rows, "most": _average(most)}

    rows = []
    for day in days:
        link = address("entries", (day, day)) if once else ""
        for hour in across:
            if each := busy.get((day.weekday(), hour)):
                name = Cell(f"{weekdays[day.weekday()]} {times[hour]}", link)
                rows.append([name, Cell(average(each.players)), Cell(average(each.table_hours))])
    every = math.ceil(width / 4)
    weekday, hour = max(busy, key=lambda key: busy[key])
    return {
        "grids": [grid("players", "Players"), grid("table_hours", "Table-hours")],
        "marks": [(times[across[at]], min(every, width - at)) for at in range(0, width, every)],
        "peak": f"{weekdays[weekday]} at {times[hour]}",
        "once": once,
        "past_midnight": min(played) < room.day_ends_hour,
        "narrow": width <= 10,  # so that a square has room for its figure
        "sheet": Sheet(["Hour", "Players", "Table-hours"], rows),
        "entries": address("entries", window.so_far, kind=Entry.Kind.HAND),
        "by_table": reverse("floor_charts"),
    }


def players(totals: Totals) -> Panel:
    window = totals.window

    def cells(span: Span) -> list[Cell]:
        counts = totals.turnout[span]._asdict().items()
        return [
            Cell(formats.number(n), address("overview_players", span, group=group)) if n else Cell(NIL)
            for group, n in counts
        ]

    columns, rows = [], []
    for whole in window.columns():
        span = window.begun(whole)
        new, returning, lapsed = totals.turnout[span] if span else Turnout()
        name = _column_name(window, span or whole)
        pieces = {"returning": returning, "new": new, "lapsed": -lapsed}
        columns.append([Piece(n, f"{name}: {formats.number(abs(n))} {group}", group) for group, n in pieces.items()])
        rows += [[Cell(name), *cells(span)]] if span else []
    chart = column_chart(columns, [_mark(window, span) for span in window.columns()], stacked=True)
    groups = totals.turnout[window.so_far]._asdict()
    return {
        "chart": chart.bars and chart,
        "groups": groups,
        "names": address("overview_players", window.so_far, group=next(filter(groups.get, groups), "new")),
        "sheet": Sheet([window.step, *Turnout._fields], rows, [Cell("Each once"), *cells(window.so_far)]),
    }


def scheduled_games(totals: Totals) -> Panel:
    records, so_far = games.records(totals.dates), totals.window.so_far
    strips, rows = [], []
    for record in records:
        link = address("overview_games", so_far, series=record.series)
        counts = [(outcome, record.outcomes[outcome]) for outcome in games.Outcome]
        seated = f"{_average(record.players)} of {formats.number(round(record.seats))}"
        pieces = [Piece(n, f"{outcome.label}: {formats.number(n)}", outcome) for outcome, n in counts]
        note = ", ".join(f"{formats.number(n)} {outcome.label.lower()}" for outcome, n in counts if n)
        strips.append((record.name, link, note, strip(pieces, records[0].outcomes.total())))
        numbers = [Cell(formats.number(n) if n else NIL) for _, n in counts]
        rows.append([Cell(record.name, link), *numbers, Cell(seated if record.seats else NIL)])
    return {
        "strips": strips[:MOST_SERIES],
        "more": len(strips[MOST_SERIES:]),
        "outcomes": games.Outcome.choices,
        "sheet": Sheet(["Game", *games.Outcome.labels, "Players"], rows),
        "dates": address("overview_games", so_far),
    }


def entries_of(game: games.Date, room: Room) -> str:
    """A tournament's own entries, or those of the day on which a cash game began."""
    if game.route == "tournament":
        return reverse("entries", query={"account": accounts.code(Account.Kind.PRIZE_POOL, game.pk)})
    day = room.gaming_day(game.starts_at)
    return address("entries", (day, day))


def debts(totals: Totals) -> Panel | None:
    if (owed := totals.owed) is None:
        return None
    room, ages = totals.period.room, [*AGES, OLDEST]
    report = address("report", totals.window.so_far, "receivables")
    money = {key: room.worth(chips) for key, chips in owed.items()}
    most = max(owed[age.key] for age in ages) or 1
    strips = [
        (age.label, report, money[age.key], strip([Piece(owed[age.key], age.label, f"age-{n}")], most))
        for n, age in enumerate(ages)
    ]
    rows = [[Cell(age.label), Cell(formats.number(owed[age.key])), Cell(money[age.key])] for age in ages]
    total = [Cell("In all"), Cell(formats.number(owed["owed"]), report), Cell(money["owed"])]
    return {
        "chips": owed["owed"],
        "money": money["owed"],
        "overdue": room.worth(totals.long_owed) if totals.long_owed else "None",
        "long_days": LONG_DAYS,
        "strips": strips,
        "sheet": Sheet(["Age", "Chips", room.currency], rows, total),
        "report": report,
        "entries": reverse("entries", query={"until": totals.period.until, "account_kind": Account.Kind.MARKER}),
    }


@cache
def _path(route: str, *args: str) -> str:
    return reverse(route, args=args)


def _html(cells: Iterable[Cell]) -> SafeString:
    """The page has up to a thousand cells, for which a template's loops would take longer than all its queries."""
    return SafeString("".join(cell.html() for cell in cells))


def _piece(
    window: Window, span: Span | None, of: Callable[[Span], Decimal], write: Callable[[Decimal], str], style: str
) -> Piece:
    return (
        Piece(float(of(span)), f"{_column_name(window, span)}: {write(of(span))}", style)
        if span
        else Piece(0, "", style)
    )


def _average(value: float) -> str:
    if 0 < value < 0.05:
        return f"<{formats.number(0.1)}"
    return formats.number(round(value, 1) if round(value, 1) % 1 else round(value))


def _column_name(window: Window, span: Span) -> str:
    is_month = window.step == "month" and is_whole_months(*span)
    return formats.when(span[0], "short_month") if is_month else in_words(span)


def _mark(window: Window, span: Span) -> str:
    return formats.when(span[0], "weekday" if window.days <= 7 else "short_month" if window.step == "month" else "day")
