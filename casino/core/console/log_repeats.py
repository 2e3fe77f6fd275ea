"""Keeps a lasting fault, such as a full disk, from flooding the log."""

import logging
import re
import threading
import time
from contextlib import suppress

SECONDS = 60
# What differs between repeats: the time, the id of a Celery task, and the name of a file of PostgreSQL's.
INCIDENTAL = re.compile(r'\A\S+ \S+ |\[[0-9a-f-]{36}\]|"base/[\w./]+"')


class CountingHandler(logging.StreamHandler):  # type: ignore[type-arg]
    """Writes an entry once, and then a line each minute that counts its repeats, until a minute has none."""

    def __init__(self) -> None:
        super().__init__()
        self._repeats: dict[str, int] = {}  # by entry
        self._timer: threading.Timer | None = None

    def emit(self, record: logging.LogRecord) -> None:
        try:
            text = self.format(record)
        except Exception:
            self.handleError(record)
            return
        if (entry := INCIDENTAL.sub("", text)) in self._repeats:
            self._repeats[entry] += 1
        else:
            self._repeats[entry] = 0
            self._write(text)
        self._count_later()

    def close(self) -> None:
        self.write_counts()
        super().close()

    def write_counts(self) -> None:
        with self.lock:  # type: ignore[union-attr]
            counted = {entry: count for entry, count in self._repeats.items() if count}
            for entry, count in counted.items():
                self._write(f"{time.strftime('%Y-%m-%d %H:%M:%S')},000 {entry.splitlines()[0]} (repeats: {count:,})")
            self._repeats = dict.fromkeys(counted, 0)

    def _count_later(self) -> None:
        if self._repeats and not (self._timer and self._timer.is_alive()):  # it does not survive a fork
            self._timer = threading.Timer(SECONDS, self._end_minute)
            self._timer.daemon = True
            self._timer.start()

    def _end_minute(self) -> None:
        with self.lock:  # type: ignore[union-attr]
            self.write_counts()
            self._timer = None
            self._count_later()

    def _write(self, text: str) -> None:
        with suppress(OSError, ValueError):  # the log may be on the disk that is full, or closed
            print(text, file=self.stream, flush=True)
