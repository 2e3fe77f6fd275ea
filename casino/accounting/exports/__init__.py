from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from casino.core.errors import Refused
from casino.core.http.downloads import File

from ..reports import periods
from . import detail, summary


class Export(NamedTuple):
    title: str
    about: str
    write: Callable[[periods.Period, bool], File]
    closed_only: bool = False
    check: Callable[[periods.Period], None] = lambda period: None  # refuses a period before its download starts


EXPORTS = {
    "quickbooks": Export("QuickBooks Online", "One summary journal for each closed day.", summary.quickbooks, True),
    "xero": Export("Xero", "One manual journal for each closed day, 300 lines to a file.", summary.xero, True),
    "beancount": Export(
        "Beancount", "Every entry, with each day's balances for bean-check to prove.", detail.beancount
    ),
    "journal": Export("Flat journal", "Every line of every entry, for a spreadsheet.", detail.journal),
    "workbook": Export(
        "Journal workbook", "The flat journal for Excel, with real dates.", detail.workbook, check=detail.check_length
    ),
}


def export(slug: str, since: date | None = None, until: date | None = None, names: bool = False) -> File:
    """With `names` it uses today's names for accounts and players, and so may differ from one time to the next."""
    return EXPORTS[slug].write(period_of(slug, since, until), names)


def period_of(slug: str, since: date | None, until: date | None) -> periods.Period:
    chosen, period = EXPORTS[slug], periods.period(since, until)
    if chosen.closed_only and not period.closed:
        if until or period.since == period.open_day:
            raise Refused(f"{chosen.title} takes closed days only, and {period.open_day} is still open.")
        return periods.period(since, period.open_day - periods.DAY)
    chosen.check(period)
    return period
