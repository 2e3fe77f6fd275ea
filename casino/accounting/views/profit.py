"""Profit and loss as its page shows it: the profit first, so that a phone needs no scrolling to find it."""

import re
from typing import Any

from casino.accounting.reports import profit
from casino.accounting.reports.base import Column, Row, Values
from casino.accounting.reports.periods import DAY
from casino.core import formats

from .formatting import report_context

FIRST_HEADINGS = {
    "": "Line",
    "day": "Day",
    "week": "Week",
    "month": "Month",
    "game": "Game",
    "stakes": "Game and stakes",
}


def context(report: profit.ProfitAndLoss, rows: list[Row]) -> dict[str, Any]:
    columns = [Column("name", FIRST_HEADINGS[report.by], "text"), profit.PROFIT]
    if not report.by:
        columns[1] = profit.PROFIT._replace(label="This period")
    if report.by not in profit.STEPS:
        columns += [profit.PREVIOUS, profit.CHANGE]
    columns += [each._replace(sparse=True) for each in profit.AMOUNTS if report.by]
    columns += [each for each in (profit.DROP, profit.REVERSALS) if each in report.shown]
    named = [row._replace(values=row.values | {"name": _name(row.values, report.by)}) for row in rows]
    return report_context(report, named, columns=columns) | {
        "result": report.totals(),
        "before": report.before,
        "by": report.by,
        "breakdowns": [(None, "Summary"), *profit.BREAKDOWNS.items()],
    }


def _regrouped(stakes: str) -> str:
    """They are stored as a file has them."""
    return re.sub(r"\d+(,\d{3})+", lambda chips: formats.number(int(chips[0].replace(",", ""))), stakes)


def _name(values: Values, by: str) -> str:
    if by not in profit.STEPS:
        stakes = _regrouped(values["stakes"] or "") if by == "stakes" else None
        words = [values.get("label"), values.get("game"), stakes]
        return " · ".join(filter(None, words))
    since, until = values["since"], values["until"]
    if since == until:
        return f"{formats.when(since, 'weekday')} {formats.when(since)}"
    if since.day == (until + DAY).day == 1:
        return formats.when(since, "month")
    return f"{formats.when(since, 'day')} to {formats.when(until)}"
