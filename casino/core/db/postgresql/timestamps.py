"""Reading PostgreSQL's timestamps. Django's own loader parses them in Python, which takes ten times as long."""

from datetime import UTC, datetime
from typing import Any

from psycopg.abc import Buffer
from psycopg.adapt import Loader


class TimestampLoader(Loader):
    timezone = UTC  # Django keeps a loader that has its connection's

    def load(self, data: Buffer) -> datetime:
        return datetime.fromisoformat(str(data, "ascii")).astimezone(UTC)


def read_timestamps_quickly(connection: Any, **details: object) -> None:
    """A receiver of `connection_created`."""
    if connection.vendor == "postgresql":
        connection.connection.adapters.register_loader("timestamptz", TimestampLoader)
