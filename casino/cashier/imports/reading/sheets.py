"""Finding the table of players in a CSV or xlsx file."""

import csv
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, NamedTuple
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile

from casino.core import formats
from casino.core.errors import Refused

from .cells import MAX_CELLS, SheetRow, text_of
from .headings import column_of
from .workbook import EXCEL_COLUMNS, Workbook
from .xlsx_archive import MB

MAX_BYTES, MAX_ROWS = 10 * MB, 100_000
MAX_LINES, MAX_LINE = 1_100_000, 200_000  # Excel may save all of its million rows, though they are empty
HEADER_WITHIN = 20  # rows, to allow for a title above it
OTHER_FORMATS = {"JSON": r'\[\s*[\[\]{"]|\{\s*["}]', "HTML or XML": "<[?!A-Za-z]", "PDF": "%PDF", "RTF": r"\{\\rtf"}
DAMAGE = (BadZipFile, zlib.error, ExpatError, EOFError, LookupError, ValueError, OverflowError, RuntimeError)


class Sheet(NamedTuple):
    titles: list[str]  # the cells above the header
    header: list[str]
    rows: list[SheetRow]
    delimiter: str = ""  # none in a workbook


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
        is_text = "\0" not in content.decode()
    except UnicodeDecodeError:
        is_text = False
    if not is_text:
        raise Refused("The file is neither UTF-8 text nor an xlsx workbook. Save it as “CSV UTF-8” or as .xlsx.")
    if max(content.count(b"\n"), content.count(b"\r")) > MAX_LINES:
        raise Refused(f"The file has over {formats.number(MAX_LINES)} lines. Delete the empty ones.")
    top = [line[:5000] for line in islice(_lines(content), HEADER_WITHIN)]
    for name, start in OTHER_FORMATS.items():
        if re.match(start, "".join(top).lstrip()):
            raise Refused(f"The file is neither CSV nor xlsx: it looks like {name}. Save it as “CSV UTF-8” or .xlsx.")

    def header_width(delimiter: str) -> int:
        rows = (cells for line in top for cells in csv.reader([line], delimiter=delimiter))
        return next((len(cells) for cells in rows if _is_header(cells)), 0)

    delimiter = max(",;\t|", key=header_width)
    return _table(_records(content, delimiter), delimiter) if header_width(delimiter) else None


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", newline="")


def _records(content: bytes, delimiter: str) -> Iterator[SheetRow]:
    padding = re.compile(rf'" +(?={re.escape(delimiter)}|\r?$)')
    number = length = 0

    def lines() -> Iterator[str]:
        nonlocal length
        for line in _lines(content):
            if (length := length + len(line)) > MAX_LINE:
                raise Refused(
                    f"Row {number + 1} has over {formats.number(MAX_LINE)} characters. Delete its empty or long cells."
                )
            yield padding.sub('"', line) if '" ' in line else line

    try:
        for number, cells in enumerate(csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True), 1):
            length, width = 0, len(cells)
            if width > EXCEL_COLUMNS:
                raise Refused(f"Row {number} has over {formats.number(EXCEL_COLUMNS)} cells. Delete the empty columns.")
            if any(cells):
                while not cells[-1]:
                    cells.pop()
                yield SheetRow(number, list(cells), width)
    except csv.Error as error:
        raise Refused(f"Row {number + 1} cannot be read ({error}). Look for a stray quotation mark.") from None


def _workbook(content: bytes) -> Sheet | None:
    found: dict[str, Sheet] = {}
    try:
        book = Workbook(content)
        for title in book.sheets:
            if sheet := _table(book.rows(title)):
                found[title] = sheet
            if len(found) > 1:
                raise Refused(f"More than one sheet lists players: {', '.join(found)}. Keep one, and delete the rest.")
    except DAMAGE as error:
        raise Refused("The file is damaged, or is not an xlsx workbook. Save it as .xlsx or as “CSV UTF-8”.") from error
    return next(iter(found.values()), None)


def _is_header(cells: Iterable[object]) -> bool:
    return "username" in map(column_of, cells)


def _table(rows: Iterator[SheetRow], delimiter: str = "") -> Sheet | None:
    titles: list[str] = []
    for top in islice(rows, HEADER_WITHIN):
        if _is_header(top.cells):
            header = [*map(text_of, top.cells), *[""] * (top.width - len(top.cells))]
            return Sheet(titles, header, _body(rows), delimiter)
        titles += filter(None, map(text_of, top.cells))
    return None


def _body(rows: Iterator[SheetRow]) -> list[SheetRow]:
    body, cells = [], 0
    for row in rows:
        if row.cells:
            body.append(row)
        if len(body) > MAX_ROWS:
            raise Refused(f"The file has over {formats.number(MAX_ROWS)} rows. Split it, and import each part.")
        if (cells := cells + len(row.cells)) > MAX_CELLS:
            raise Refused(
                f"The file has over {formats.number(MAX_CELLS)} cells. Delete the columns that are not needed."
            )
    return body
