"""Writing an Excel workbook of any length, piece by piece.

openpyxl writes the workbook with its styles and empty sheets, and the rows are put in as it is sent. Given the rows,
openpyxl would send nothing until it had them all in a temporary file, which a canceled download would leave behind.
"""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import chain, islice
from typing import Any, NamedTuple
from xml.sax.saxutils import escape
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel
from openpyxl.writer.excel import ExcelWriter

from casino.core import formats

from .archives import to_zip
from .errors import Refused

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
SHEET_ROWS = 2**20  # the most that Excel and LibreOffice open
CELL_LENGTH = 2**15 - 1  # in UTF-16's units. Excel calls a workbook with a longer text damaged
BATCH = 200  # rows. The first batch sets the columns' widths
NARROWEST, WIDEST = 12, 70  # characters
UNDATED = datetime(1980, 1, 1)  # so that the same rows always give the same bytes

NUMBER_FORMATS = {
    "text": "General",
    "id": "0",
    "whole": "#,##0",
    "money": "#,##0.00",
    "date": "yyyy-mm-dd",
    "time": "yyyy-mm-dd hh:mm:ss",
}
KINDS = {int: "whole", Decimal: "money", date: "date", datetime: "time"}
# What XML cannot hold, and an underscore that would read as the start of such a character's code.
UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{1,4}_)")

Cells = Sequence[object]
Styles = dict[tuple[str, str], int]  # by the row's part of the sheet, and the cell's kind


class Heading(NamedTuple):
    label: str
    is_id: bool = False  # its numbers have no thousands separator


class Sheet(NamedTuple):
    """A Decimal is money, and a time is written as its own zone's clock shows it. A string is never a formula."""

    title: str
    headings: Sequence[Heading]
    rows: Iterable[Cells]
    totals: Cells = ()


def check_length(what: str, rows: int, remedy: str) -> None:
    """Refuses more rows than fit between a sheet's headings and its totals. Call it before a download starts."""
    if rows > SHEET_ROWS - 2:
        raise Refused(
            f"{what} has up to {formats.number(rows)} rows, "
            f"and a sheet holds only {formats.number(SHEET_ROWS - 2)}. {remedy}"
        )


def to_xlsx(sheets: Iterable[Sheet], caption: str) -> Iterator[bytes]:
    """`caption` is the workbook's title, and heads each printed page."""
    book, contents = Workbook(write_only=True), {}
    for number, sheet in enumerate(sheets, 1):
        rows = iter(sheet.rows)
        sample = list(islice(rows, BATCH))
        styles = _lay_out(book.create_sheet(sheet.title), sheet, sample, caption)
        contents[f"xl/worksheets/sheet{number}.xml"] = _rows(sheet._replace(rows=chain(sample, rows)), sample, styles)
    book.properties.title, book.properties.creator = _encoded(caption), None
    book.properties.created = book.properties.modified = UNDATED
    ExcelWriter(book, ZipFile(saved := io.BytesIO(), "w")).save()
    with ZipFile(saved) as empty:
        yield from to_zip((name, _filled(empty.read(name), contents.get(name))) for name in empty.namelist())


def _filled(part: bytes, rows: Iterator[bytes] | None) -> Iterable[bytes]:
    if rows is None:
        return [part]
    top, bottom = re.split(rb"<sheetData ?/>|<sheetData></sheetData>", part)
    return chain([top, b"<sheetData>"], rows, [b"</sheetData>", bottom])


def _lay_out(page: Any, sheet: Sheet, sample: list[Cells], caption: str) -> Styles:
    page.freeze_panes, page.print_title_rows = "B2", "1:1"
    page.sheet_properties.pageSetUpPr.fitToPage = True
    page.page_setup.orientation, page.page_setup.fitToHeight = "landscape", 0
    page.oddHeader.left.text, page.oddFooter.right.text = _encoded(caption).replace("&", "&&"), "&A, page &P"
    for place, heading in enumerate(sheet.headings):
        longest = max((_width(row[place]) for row in (*sample, sheet.totals) if place < len(row)), default=0)
        width = min(max(NARROWEST, longest, len(heading.label)), WIDEST)
        page.column_dimensions[get_column_letter(place + 1)].width = width + 3
    return {(part, kind): _style(page, part, kind) for part in ("head", "body", "foot") for kind in NUMBER_FORMATS}


def _width(value: object) -> int:
    if isinstance(value, datetime):
        return len(NUMBER_FORMATS["time"])
    return len(f"{value:,}" if isinstance(value, int | Decimal) else str(value))


def _style(page: Any, part: str, kind: str) -> int:
    cell: Any = WriteOnlyCell(page)
    cell.font = Font(name="Calibri", size=11, bold=part != "body")
    cell.alignment = Alignment(horizontal="right" if kind in ("whole", "money") else "left", indent=1)
    cell.number_format = NUMBER_FORMATS[kind]
    cell.quotePrefix = kind == "text"  # so that it stays text when it is edited, too
    if part == "head":
        cell.fill, cell.border = PatternFill("solid", "FFE7ECEA"), Border(bottom=Side("thin"))
    elif part == "foot":
        cell.border = Border(top=Side("thin"))
    return int(cell.style_id)


def _rows(sheet: Sheet, sample: list[Cells], styles: Styles) -> Iterator[bytes]:
    letters = [get_column_letter(place + 1) for place in range(len(sheet.headings))]

    def kind_of(place: int, value: object) -> str:
        kind = KINDS.get(type(value), "text")
        return "id" if kind == "whole" and sheet.headings[place].is_id else kind

    def row(number: int, part: str, values: Cells, kinds: Sequence[str] = ()) -> str:
        if number > SHEET_ROWS:
            raise OverflowError(f"The sheet {sheet.title} is full.")
        cells = (
            f'<c r="{letters[place]}{number}" s="{styles[part, kinds[place] if kinds else kind_of(place, value)]}"'
            f"{_content(value)}</c>"
            for place, value in enumerate(values)
            if part != "body" or value not in (None, "")
        )
        return f'<row r="{number}">{"".join(cells)}</row>'

    # A heading is aligned as its column's values are.
    filled = {
        place: value for cells in (sheet.totals, *sample) for place, value in enumerate(cells) if value is not None
    }
    kinds = [kind_of(place, filled.get(place)) for place in range(len(letters))]
    yield row(1, "head", [heading.label for heading in sheet.headings], kinds).encode()
    numbered, last = enumerate(sheet.rows, 2), 1
    while batch := list(islice(numbered, BATCH)):
        yield "".join(row(number, "body", values) for number, values in batch).encode()
        last = batch[-1][0]
    if sheet.totals:
        yield row(last + 1, "foot", sheet.totals).encode()


def _content(value: object) -> str:
    """A cell's type and value."""
    match value:
        case None:
            return ">"
        case bool():
            return _content("Yes" if value else "No")
        case int() | Decimal():
            return f"><v>{value}</v>"
        case datetime():
            return f"><v>{_days(value.replace(tzinfo=None, microsecond=0))}</v>"
        case date():
            return f"><v>{_days(value)}</v>"
    return f' t="inlineStr"><is><t xml:space="preserve">{escape(_encoded(_fitted(str(value))))}</t></is>'


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) <= 2 * CELL_LENGTH:
        return text
    return units[: 2 * (CELL_LENGTH - 1)].decode("utf-16-le", "ignore") + "\N{HORIZONTAL ELLIPSIS}"


def _days(value: date) -> float:
    """A spreadsheet keeps a date or a time as a number of days."""
    days: float = to_excel(value)  # type: ignore[no-untyped-call]
    return days


def _encoded(text: str) -> str:
    return UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
