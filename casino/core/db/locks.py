from collections.abc import Iterator
from contextlib import contextmanager
from zlib import crc32

from django.db import connection, transaction

from . import sql


@contextmanager
def one_at_a_time(name: str) -> Iterator[None]:
    """A transaction that waits for any other of this name. On SQLite every transaction waits for all others."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            sql.select("SELECT pg_advisory_xact_lock(%s)", [crc32(name.encode())])
        yield
