"""One summary journal for each closed day, as QuickBooks Online and Xero import them."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Literal, NamedTuple
from zipfile import ZIP_STORED

from casino.cashier.money import ZERO
from casino.core.archives import ZIP, to_zip
from casino.core.http.downloads import File
from casino.core.spreadsheets import CSV, to_csv
from casino.ledger.models import Account, ClosedDay
from casino.room.models import Room

from .. import chart_of_accounts
from ..chart_of_accounts import CLEARING, DATE_FORMATS, DEFAULTS, HEADINGS, LABELS
from ..models import DayClosing, TenderTotal
from ..reports.periods import Period
from ..rollup import flows
from ..rollup.subtotals import JournalRange

QUICKBOOKS = ["Journal No.", "Journal Date", "Account Name", "Debits", "Credits", "Description"]
XERO = ["*Narration", "*Date", "Description", "*AccountCode", "*TaxRate", "*Amount"]
XERO_LINES = 300  # in one file, with its heading


class SummaryJournal(NamedTuple):
    day: date
    number: str
    title: str
    debits: dict[str, Decimal]  # by kind of account, or clearing account. A credit is negative
    accounts: chart_of_accounts.Settings


def quickbooks(period: Period, names: bool) -> File:
    return File(period.file_name("quickbooks", "csv"), CSV, partial(_quickbooks, period, names))


def _quickbooks(period: Period, names: bool) -> Iterator[bytes]:
    yield to_csv([QUICKBOOKS])
    pattern = DATE_FORMATS[chart_of_accounts.current()["date_format"]]  # how the company reads dates now
    for day, number, title, debits, accounts in _journals(period, names, "name"):
        rows = []
        for kind, money in debits.items():
            sides = (money, None) if money > 0 else (None, -money)
            description = f"{LABELS[kind]}: {title}"
            rows.append([number, day.strftime(pattern), accounts[f"{kind}_name"], *sides, description])
        yield to_csv(rows)


def xero(period: Period, names: bool) -> File:
    first_two = list(islice(_xero_files(period, names), 2))
    if len(first_two) == 1:
        return File(period.file_name("xero", "csv"), CSV, partial(iter, first_two))
    return File(period.file_name("xero", "zip"), ZIP, partial(_xero_zip, period, names))


def _xero_files(period: Period, names: bool) -> Iterator[bytes]:
    rows: list[Sequence[object]] = [XERO]
    for day, number, title, debits, accounts in _journals(period, names, "code"):
        if len(rows) + len(debits) > XERO_LINES:
            yield to_csv(rows)
            rows = [XERO]
        head = [f"{number} {title}", f"{day:%d %b %Y}"]
        for kind, money in debits.items():
            rows.append([*head, LABELS[kind], accounts[f"{kind}_code"], accounts["tax_rate"], money])
    yield to_csv(rows)


def _journals(period: Period, names: bool, known_by: Literal["name", "code"]) -> Iterator[SummaryJournal]:
    """A day that changed no balance has no lines, since neither program takes an empty journal."""
    today = chart_of_accounts.current()
    for day in list(period.closed_days().values_list("date", flat=True)):
        closing = DayClosing.objects.select_related("day").get(day=day)
        title = f"{closing.room_name}, gaming day {day}{'' if closing.two_person else ', two-person rules off'}"
        accounts = today if names else DEFAULTS | closing.chart_of_accounts
        tenders = [tender for tender, key in CLEARING.items() if accounts[f"{key}_{known_by}"]]
        yield SummaryJournal(day, f"SW-{day:%Y%m%d}", title, _debits(closing.day, period.room, tenders), accounts)


def _debits(day: ClosedDay, room: Room, tenders: list[str]) -> dict[str, Decimal]:
    """These tenders have clearing accounts, and the cage gets the rest. An over or short is cash."""
    moved = flows.of(JournalRange(day.first_number, day.last_number), room.chip_value)
    money = dict.fromkeys(LABELS, ZERO) | {kind: -moved.money(kind) for kind in HEADINGS}
    for total in TenderTotal.objects.filter(day=day, tender__in=tenders):
        gained = total.taken - total.paid + total.over_short
        money[CLEARING[total.tender]] += gained
        money[Account.Kind.CAGE] -= gained
    return {kind: amount for kind, amount in money.items() if amount}


def _xero_zip(period: Period, names: bool) -> Iterator[bytes]:
    files = enumerate(_xero_files(period, names), 1)
    return to_zip(((f"xero-{number:03}.csv", [content]) for number, content in files), ZIP_STORED)
