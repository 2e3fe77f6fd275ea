"""Writing CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import islice

CSV = "text/csv; charset=utf-8"
BOM = "\ufeff".encode()  # or Excel does not read a file as UTF-8
BATCH = 200  # rows


def to_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Strings stay text in a spreadsheet, so pass numbers as numbers."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode()


def to_csv_pieces(rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """`to_csv` for any number of rows, with dates and times in ISO 8601."""
    rest = iter(rows)
    while batch := list(islice(rest, BATCH)):
        yield to_csv([cell.isoformat() if isinstance(cell, date) else cell for cell in row] for row in batch)


def _as_text(value: str) -> str:
    """Marks what a spreadsheet would run as a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
