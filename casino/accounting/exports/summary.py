"""One summary journal for each closed day, as QuickBooks Online and Xero import them."""

import io
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any, NamedTuple
from zipfile import ZipFile, ZipInfo

from casino.core.http.downloads import File
from casino.ledger.models import Account, ClosedDay, Entry
from casino.room.models import Room

from .. import chart_of_accounts
from ..models import DayClosing
from ..reports.downloads import CSV, file_name, to_csv
from ..reports.periods import Period
from ..rollup import day_figures
from ..rollup.subtotals import JournalRange

QUICKBOOKS = ["Journal No.", "Journal Date", "Account Name", "Debits", "Credits", "Description"]
XERO = ["*Narration", "*Date", "Description", "*AccountCode", "*TaxRate", "*Amount"]
XERO_LINES = 300  # in one file, with its heading

Rows = list[list[object]]


class SummaryJournal(NamedTuple):
    day: date
    number: str
    title: str
    debits: dict[str, Decimal]  # by kind of account. A credit is negative
    accounts: chart_of_accounts.Settings


def quickbooks(period: Period, names: bool) -> File:
    return File(file_name(period, "quickbooks", "csv"), CSV, partial(_quickbooks, period, names))


def _quickbooks(period: Period, names: bool) -> Iterator[bytes]:
    yield to_csv([QUICKBOOKS])
    pattern = chart_of_accounts.DATE_FORMATS[
        chart_of_accounts.current()["date_format"]
    ]  # how the company reads dates now
    for journal in _journals(period, names):
        yield to_csv(
            [
                journal.number,
                journal.day.strftime(pattern),
                journal.accounts[f"{kind}_name"],
                *((money, None) if money > 0 else (None, -money)),
                f"{chart_of_accounts.HEADINGS[kind].label}: {journal.title}",
            ]
            for kind, money in journal.debits.items()
        )


def xero(period: Period, names: bool) -> File:
    first_two = list(islice(_xero_files(period, names), 2))
    if len(first_two) == 1:
        return File(file_name(period, "xero", "csv"), CSV, partial(iter, first_two))
    return File(file_name(period, "xero", "zip"), "application/zip", partial(_xero_zip, period, names))


def _xero_files(period: Period, names: bool) -> Iterator[bytes]:
    rows: Rows = [[*XERO]]
    for journal in _journals(period, names):
        if len(rows) + len(journal.debits) > XERO_LINES:
            yield to_csv(rows)
            rows = [[*XERO]]
        narration, accounts = f"{journal.number} {journal.title}", journal.accounts
        day = f"{journal.day:%d %b %Y}"
        for kind, money in journal.debits.items():
            rows.append(
                [
                    narration,
                    day,
                    chart_of_accounts.HEADINGS[kind].label,
                    accounts[f"{kind}_code"],
                    accounts["tax_rate"],
                    money,
                ]
            )
    yield to_csv(rows)


def _journals(period: Period, names: bool) -> Iterator[SummaryJournal]:
    """A day that changed no balance has no lines, since neither program takes an empty journal."""
    today = chart_of_accounts.current()
    for day in list(period.closed_days().values_list("date", flat=True)):
        closing = DayClosing.objects.select_related("day").get(day=day)
        title = f"{closing.room_name}, gaming day {day}{'' if closing.two_person else ', two-person rules off'}"
        yield SummaryJournal(
            day,
            f"SW-{day:%Y%m%d}",
            title,
            _debits(closing.day, period.room),
            today if names else closing.chart_of_accounts,
        )


def _debits(day: ClosedDay, room: Room) -> dict[str, Decimal]:
    journal = JournalRange(day.first_number, day.last_number)
    money = {kind: room.money(-journal.net(kind)) for kind in chart_of_accounts.HEADINGS}
    # The ledger has only the whole chips of an over or short. The rest of it is money all the same.
    drawers = day_figures.receipts_in(day.first_number, day.last_number).filter(kind=Entry.Kind.OVER_SHORT)
    odd = sum(over - room.money(whole) for over, whole in drawers.values_list("money", "chips"))
    money[Account.Kind.CAGE] += odd
    money[Account.Kind.OVER_SHORT] -= odd
    return {kind: amount for kind, amount in money.items() if amount}


class _Pipe(io.RawIOBase):
    """Cannot seek, so a ZipFile never goes back to what it has written."""

    written = b""

    def write(self, data: Any) -> int:
        self.written += data
        return len(data)


def _xero_zip(period: Period, names: bool) -> Iterator[bytes]:
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        for number, content in enumerate(_xero_files(period, names), 1):
            archive.writestr(ZipInfo(f"xero-{number:03}.csv"), content)  # undated, to be the same every time
            yield pipe.written
            pipe.written = b""
    yield pipe.written
