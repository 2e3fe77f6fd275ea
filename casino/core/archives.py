"""Writing a ZIP file piece by piece, so that none of it is held in memory or on the disk."""

import io
from collections.abc import Iterable, Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

ZIP = "application/zip"


def to_zip(
    files: Iterable[tuple[str, Iterable[bytes]]], compression: int = ZIP_DEFLATED, *, large: bool = False
) -> Iterator[bytes]:
    """Takes each file's name and pieces. The files are undated, so that the same ones always give the same bytes.

    A file may pass 2 GB only if the archive is `large`. That makes it ZIP64, which some programs cannot open.
    """
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        for name, pieces in files:
            info = ZipInfo(name)
            info.compress_type = compression
            with archive.open(info, "w", force_zip64=large) as file:
                for piece in pieces:
                    file.write(piece)
                    yield pipe.drain()
    yield pipe.drain()


class _Pipe(io.RawIOBase):
    """Cannot seek, so a ZipFile never goes back to what it has written."""

    _written = b""

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def drain(self) -> bytes:
        written, self._written = self._written, b""
        return written
