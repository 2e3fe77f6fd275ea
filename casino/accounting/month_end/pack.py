"""The pack: a ZIP of one workbook with the reports, the journal for an accounting program, and the last day's hash."""

from collections.abc import Iterator
from functools import partial

from casino.core.archives import ZIP, to_zip
from casino.core.errors import Refused
from casino.core.http.downloads import File
from casino.core.workbooks import Cells, Heading, Sheet, to_xlsx
from casino.players.models import Player

from ..exports import EXPORTS
from ..reports import REPORTS, Report
from ..reports.periods import Period, closed_part
from .open_items import open_items

SHEETS = ("profit-and-loss", "trial-balance", "liability-proof", "cash", "exceptions", "receivables")
LARGE = 100_000  # entries. A journal has about 1 KB for each, so a shorter one is far from 2 GB


def reports(period: Period, names: bool = False, blind: bool = True) -> list[Report]:
    kinds = [REPORTS[slug] for slug in SHEETS]
    return [kind(period, blind=blind, names=names and "names" in kind.filters) for kind in kinds]


def checks(made: list[Report]) -> list[tuple[Report, bool, str]]:
    """Each report that proves something, whether it does, and in what words."""
    return [(each, *verdict) for each in made if (verdict := each.verdict())]


def period_of(asked: Period, export: str) -> Period:
    """The days that the pack covers. Whatever would stop it is refused here, before it starts."""
    if not (period := closed_part(asked)):
        raise Refused("No gaming day of this period has closed, and the pack holds only closed days.")
    for report in reports(period):
        report.check_length()
    EXPORTS[export].check(period)
    return period


def pack(period: Period, export: str, *, names: bool, blind: bool) -> File:
    return File(period.file_name("month-end", "zip"), ZIP, partial(_zip, period, export, names, blind), long=True)


def _zip(period: Period, export: str, names: bool, blind: bool) -> Iterator[bytes]:
    journal = EXPORTS[export].write(period, names)
    digest = f"{period.room_name}\r\nGaming day {period.until}, up to entry {period.last}\r\nSHA-256 {period.hash}\r\n"
    yield from to_zip(
        [
            (period.file_name("reports", "xlsx"), _workbook(period, names, blind, journal.name)),
            (journal.name, journal.write()),
            (period.file_name("hash", "txt"), [digest.encode()]),
        ],
        large=period.last - period.first >= LARGE,
    )


def _workbook(period: Period, names: bool, blind: bool, journal: str) -> Iterator[bytes]:
    made = reports(period, names, blind)
    more: list[Cells] = [["Journal", journal]]
    more += [[report.title, "Agrees" if holds else "Does not agree"] for report, holds, _ in checks(made)]
    about = period.about_sheet("Month's end", {"names": True} if names else {}, more)
    still_open: list[Cells] = [[item.title, item.number, item.effect] for item in open_items(period)]
    headings = [Heading("Still open when this was made"), Heading("Number"), Heading("What it means")]
    sheets = [about, Sheet("Still open", headings, still_open or [["Nothing"]]), *(each.sheet() for each in made)]
    yield from to_xlsx([*sheets, _staff(made)] if names else sheets, period.caption)


def _staff(made: list[Report]) -> Sheet:
    """The other sheets give staff by id."""
    staff = Player.objects.filter(pk__in={pk for report in made for pk in report.staff()}).order_by("pk")
    headings = [Heading("Id", is_id=True), Heading("Username"), Heading("Name")]
    return Sheet("Staff", headings, staff.values_list("pk", "username", "name"))
