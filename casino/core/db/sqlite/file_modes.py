"""Keeping an embedded room's files from the machine's other users."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from django.conf import settings


def keep_private(**details: object) -> None:
    """A receiver of `connection_created`, so that it holds however the room was made or is started."""
    if settings.EMBEDDED:
        _restrict(settings.DATA_DIR)


@cache
def _restrict(folder: Path) -> None:
    """Restricts only the room's own files, and only once: SQLite gives a new log its database's mode."""
    for path in [*folder.glob("room.sqlite3*"), *folder.glob("secret-key*")]:
        with suppress(OSError):  # a log may just have gone, and some file systems have no modes
            path.chmod(path.stat().st_mode & 0o700)
