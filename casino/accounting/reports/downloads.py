"""What the books' downloads have in common."""

import csv
import io
from collections.abc import Iterable, Sequence

from django.utils.text import slugify

from casino.core.http.downloads import ExportWorkers
from casino.core.spreadsheets import as_text

from .periods import Period

CSV = "text/csv; charset=utf-8"
BOM = "\ufeff".encode()  # or Excel does not read a file as UTF-8

download = ExportWorkers(most=3).send


def file_name(period: Period, what: str, extension: str) -> str:
    days = period.since if period.since == period.until else f"{period.since}-to-{period.until}"
    return f"{slugify(period.room_name, allow_unicode=True) or 'room'}-{what}-{days}.{extension}"


def to_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Strings stay text in a spreadsheet, so pass numbers as numbers."""
    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode()
