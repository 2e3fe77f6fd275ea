"""Checkpoints SQLite's write-ahead log, in an embedded server.

SQLite would do so after any commit. Before 3.51.3 that can lose a transaction if another connection is writing.
"""

from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, transaction


def disable_wal_autocheckpoint(connection: Any, **details: Any) -> None:
    """A receiver of `connection_created`."""
    connection.connection.execute("PRAGMA wal_autocheckpoint=0")


def log_is_long() -> bool:
    log = Path(f"{connection.settings_dict['NAME']}-wal")
    return log.exists() and log.stat().st_size > settings.SQLITE_LOG_BYTES


def checkpoint() -> None:
    """It holds the write lock, which takes a second connection, and waits for no reader."""
    with closing(connection.copy()) as other, other.cursor() as cursor, transaction.atomic():
        cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")
