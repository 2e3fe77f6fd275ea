"""The backup file: gzipped lines of JSON, the same whichever database wrote it.

A header names the migrations that shaped the rows. Batches of rows follow, and then a line that marks the end.
"""

import base64
import gzip
import json
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec
from django.utils.duration import duration_iso_string

from casino.core.errors import Refused

FORMAT = 2
SIGNATURE = b"Steelwheel backup, format "
END = b"End of backup\n"
# Of one line. Unpacking can make a file a thousand times larger, and parsing a line thirty times larger again.
MAX_MEGABYTES, MAX_VALUES = 32, 2_000_000


class Source(NamedTuple):
    """The room from which a backup was taken."""

    stopped: bool
    folder: str  # of an embedded room
    last_start: str  # as that folder had it


class Header(NamedTuple):
    taken_at: str
    migrations: list[str]  # as "app.name"
    last_ids: dict[str, int]  # by table: the highest ever given out, whether or not its row remains
    source: Source | None = None  # format 1 has none


class Batch(NamedTuple):
    model: str
    fields: list[str]
    rows: list[Any]


def write(path: Path, header: Header, batches: Iterable[Batch]) -> int:
    """Returns the number of rows."""
    rows = 0
    with _atomic_write(path) as file, gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as lines:
        lines.write(b"%s%d\n%s" % (SIGNATURE, FORMAT, _line(header)))
        for batch in batches:
            lines.writelines(_lines_of(batch))
            rows += len(batch.rows)
        lines.write(END)
    return rows


def verify(path: Path) -> tuple[Header, int]:
    """Reads the file to its end, where gzip keeps its checksum. Also returns the number of batches."""
    with _opened(path) as (header, lines):
        batches = sum(1 for _ in _batches(lines, path))
        if lines.read(1):
            raise EOFError
        return header, batches


def read_header(path: Path) -> Header:
    with _opened(path) as (header, _):
        return header


def read(path: Path) -> Iterator[Batch]:
    with gzip.open(path) as lines:
        _next_line(lines, path)
        _next_line(lines, path)
        yield from _batches(lines, path)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Header, gzip.GzipFile]]:
    """The header and the lines after it. Any damage that is met while they are read becomes a refusal."""
    with path.open("rb") as file:
        if file.read(2) != b"\x1f\x8b":
            raise Refused(f"{path} is not a Steelwheel backup. If it was unpacked, gzip it again.")
    try:
        with gzip.open(path) as lines:
            first = lines.readline(100)
            if not first.startswith(SIGNATURE):
                raise Refused(f"{path} is not a Steelwheel backup.")
            if int(first.removeprefix(SIGNATURE)) > FORMAT:
                raise Refused(f"{path} is from a newer Steelwheel. Upgrade, and then restore it.")
            yield msgspec.json.decode(_next_line(lines, path), type=Header), lines
    except (EOFError, gzip.BadGzipFile, zlib.error, ValueError, RecursionError, msgspec.MsgspecError):
        raise Refused(f"{path} is damaged or cut short.") from None


def _batches(lines: gzip.GzipFile, path: Path) -> Iterator[Batch]:
    while (line := _next_line(lines, path)) != END:
        try:
            batch = msgspec.json.decode(line, type=Batch)
        except msgspec.DecodeError:  # it is the quicker, but reads no Infinity
            batch = msgspec.convert(json.loads(line), Batch)
        yield batch


def _next_line(lines: gzip.GzipFile, path: Path) -> bytes:
    if not _fits(line := lines.readline(MAX_MEGABYTES * 10**6 + 1)):
        limits = f"{MAX_MEGABYTES} MB or {MAX_VALUES:,} values"
        raise Refused(f"{path} is damaged: it has a line of over {limits}, and no backup does.")
    return line


def _fits(line: bytes) -> bool:
    few_values = len(line) <= MAX_VALUES or sum(map(line.count, b",:[{")) <= MAX_VALUES
    return few_values and len(line) <= MAX_MEGABYTES * 10**6


def _lines_of(batch: Batch) -> Iterator[bytes]:
    """One line, unless it would be too long to read back."""
    if _fits(line := _line(batch)):
        yield line
    elif half := len(batch.rows) // 2:
        yield from _lines_of(batch._replace(rows=batch.rows[:half]))
        yield from _lines_of(batch._replace(rows=batch.rows[half:]))
    else:
        raise Refused(f"A row of {batch.model} is too large for a backup.")


def _line(value: Header | Batch) -> bytes:
    return json.dumps(value, default=_as_text, separators=(",", ":")).encode() + b"\n"


def _as_text(value: object) -> str:
    """In the form that the field's `to_python` reads."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return duration_iso_string(value) if isinstance(value, timedelta) else str(value)


@contextmanager
def _atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read the file, and it takes its name once all of it is on the disk."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with open(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
