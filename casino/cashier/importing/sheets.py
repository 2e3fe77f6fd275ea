"""Finding the table of players in a CSV or xlsx file."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any, NamedTuple
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.read_only import EMPTY_CELL

from casino.room.errors import Refused

MB = 1_000_000
MAX_BYTES, MAX_UNPACKED = 10 * MB, 64 * MB
MAX_ROWS, MAX_COLUMNS, MAX_SHEETS = 100_000, 64, 20
HEADER_WITHIN = 20  # rows, to allow for a title above it
EXCEL_ROWS = 2**20
UNCALCULATED = "a formula with no saved result"
CURRENCY_FORMAT = re.compile(r"\$(?!-)|[£¥\u20a0-\u20cf]")  # [$-409] names only a locale

COLUMNS = {name: name for name in ("username", "email", "name", "balance")}
COLUMNS |= {"emailaddress": "email", "fullname": "name", "openingbalance": "balance"}

Row = tuple[int, list[Any]]  # its number as a spreadsheet shows it, and its cells


class Money(float):
    """A number that the workbook shows with a currency sign."""


class Sheet(NamedTuple):
    header: list[str]
    rows: list[Row]
    delimiter: str = ""  # none in a workbook


def column_of(heading: object) -> str:
    """Which of ours a heading names, whatever its case and spacing. Empty if none."""
    return COLUMNS.get(re.sub(r"[\W_]", "", str(heading).casefold()), "")


def read(file: IO[bytes]) -> Sheet:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Refused(f"The file is over {MAX_BYTES // MB} MB. Split it, and import each part.")
    if sheet := _workbook(content) if content.startswith(b"PK\3\4") else _text(content):
        return sheet
    raise Refused(
        f"No header with a “username” column was found in the first {HEADER_WITHIN} rows. "
        "The columns are username, email, name and balance."
    )


def _text(content: bytes) -> Sheet | None:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Refused("The file is neither UTF-8 text nor an xlsx workbook. Save it as “CSV UTF-8” or as .xlsx.")
    top = list(islice(io.StringIO(text, newline=""), HEADER_WITHIN))

    def header_width(delimiter: str) -> int:
        rows = (cells for line in top for cells in csv.reader([line[:5000]], delimiter=delimiter))
        return next((len(cells) for cells in rows if _is_header(cells)), 0)

    delimiter = max(",;\t|", key=header_width)
    return _table(_records(text, delimiter), delimiter)


def _records(text: str, delimiter: str) -> Iterator[Row]:
    lines = (re.sub(rf'" +(?={re.escape(delimiter)}|\r?$)', '"', line) for line in io.StringIO(text, newline=""))
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 1):
            yield number, cells
    except csv.Error as error:
        raise Refused(f"Row {number + 1} cannot be read ({error}). Look for a stray quotation mark.") from None


def _workbook(content: bytes) -> Sheet | None:
    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED:
            raise Refused(f"The workbook unpacks to over {MAX_UNPACKED // MB} MB. Save the players' sheet as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            return _only_table(content)
    except Refused:
        raise
    except Exception as error:  # openpyxl has no one error for a damaged file
        raise Refused("The file is damaged, or is not an xlsx workbook. Save it as .xlsx or as “CSV UTF-8”.") from error


def _only_table(content: bytes) -> Sheet | None:
    pages = load_workbook(io.BytesIO(content), read_only=True, keep_links=False).worksheets
    if len(pages) > MAX_SHEETS:
        raise Refused(f"The workbook has over {MAX_SHEETS} sheets. Copy the players' sheet to a new one.")
    found = {page.title: sheet for page in pages if (sheet := _table(_values(page)))}
    if len(found) > 1:
        raise Refused(f"More than one sheet lists players: {', '.join(found)}. Keep one, and delete the others.")
    for title, sheet in found.items():
        if formulas := {number: cells for number, cells in sheet.rows if any(map(_is_formula, cells))}:
            results = load_workbook(io.BytesIO(content), read_only=True, keep_links=False, data_only=True)[title]
            for number, saved in _cells(results):
                if cells := formulas.get(number):
                    cells[:] = map(_result, cells, saved)
        return sheet
    return None


def _cells(page: Any) -> Iterator[Row]:
    page.reset_dimensions()  # some programs state them wrongly
    return enumerate(islice(page.iter_rows(max_col=MAX_COLUMNS), EXCEL_ROWS), 1)


def _values(page: Any) -> Iterator[Row]:
    for number, cells in _cells(page):
        yield number, [None if cell is EMPTY_CELL else _value(cell) for cell in cells]


def _value(cell: Any) -> object:
    shown_as_money = type(cell.value) in (int, float) and CURRENCY_FORMAT.search(cell.number_format)
    return Money(cell.value) if shown_as_money else cell.value


def _is_formula(cell: object) -> bool:
    return cell.startswith("=") if isinstance(cell, str) else hasattr(cell, "ref")


def _result(written: object, saved: Any) -> object:
    """A formula that was never calculated reads as empty, which would pass for a balance of nothing."""
    return UNCALCULATED if _is_formula(written) and saved.value is None and saved.data_type == "n" else _value(saved)


def _is_header(cells: Iterable[object]) -> bool:
    return "username" in map(column_of, cells)


def _table(rows: Iterator[Row], delimiter: str = "") -> Sheet | None:
    header = next((cells for _, cells in islice(rows, HEADER_WITHIN) if _is_header(cells)), None)
    if header is None:
        return None
    filled = ((number, list(cells)) for number, cells in rows if cells.count(None) + cells.count("") < len(cells))
    body = list(islice(filled, MAX_ROWS + 1))
    if len(body) > MAX_ROWS:
        raise Refused(f"The file has over {MAX_ROWS:,} rows. Split it, and import each part.")
    return Sheet([str(cell or "").strip() for cell in header], body, delimiter)
