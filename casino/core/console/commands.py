"""How a management command reports a refusal: one line, and exit code 1."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from casino.core.db.errors import UNAVAILABLE
from casino.core.errors import Refused


class RoomCommand(BaseCommand):
    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(refusal) from None
        except UNAVAILABLE as error:
            raise CommandError(f"The database failed: {error}") from None


@contextmanager
def file_errors(file: Path) -> Iterator[None]:
    """Turns a failure to read or write `file` into a refusal."""
    try:
        yield
    except OSError as error:
        raise Refused(f"Cannot use {file}: {error.strerror}.") from None
