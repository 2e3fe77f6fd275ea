"""Downloads, made and sent a piece at a time."""

import asyncio
import csv
import io
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from typing import NamedTuple

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from casino.cashier.spreadsheets import as_text

from .periods import Period

CSV = "text/csv; charset=utf-8"
BOM = "\ufeff".encode()  # or Excel does not read a file as UTF-8
LONGEST_REST = 1  # seconds


class File(NamedTuple):
    name: str
    content_type: str
    chunks: Iterator[bytes]


def file_name(period: Period, what: str, extension: str) -> str:
    days = period.since if period.since == period.until else f"{period.since}-to-{period.until}"
    return f"{slugify(period.room_name, allow_unicode=True) or 'room'}-{what}-{days}.{extension}"


def to_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Strings stay text in a spreadsheet, so pass numbers as numbers."""
    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode()


def download(request: HttpRequest, file: File) -> StreamingHttpResponse:
    """Django reads a whole iterator into memory unless it is of the server's own kind."""
    chunks = _paced(file.chunks) if hasattr(request, "scope") else file.chunks
    headers = {"Content-Disposition": str(content_disposition_header(True, file.name))}
    return StreamingHttpResponse(chunks, content_type=file.content_type, headers=headers)


async def _paced(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Rests as long as each piece took, which is longer when the room is busy: its tables come first."""
    while True:
        chunk, seconds = await sync_to_async(_next)(chunks)
        if chunk is None:
            return
        yield chunk
        await asyncio.sleep(min(seconds, LONGEST_REST))


def _next(chunks: Iterator[bytes]) -> tuple[bytes | None, float]:
    began = time.monotonic()
    try:
        return next(chunks, None), time.monotonic() - began
    finally:
        if not connection.in_atomic_block:
            connection.close()  # a slow reader must not keep one from the pool
