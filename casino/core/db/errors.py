import errno
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import InterfaceError, InternalError, OperationalError
from psycopg.errors import DiskFull

from casino.core.errors import Invalid

# The database is away or busy, has ended a stalled transaction, or has become a standby: try again.
UNAVAILABLE = (OperationalError, InterfaceError, InternalError)


def is_disk_full(error: BaseException) -> bool:
    cause = error.__cause__
    if isinstance(cause, OSError):
        return cause.errno in (errno.ENOSPC, errno.EDQUOT)
    return isinstance(cause, DiskFull) or getattr(cause, "sqlite_errorname", "") == "SQLITE_FULL"


def why_unavailable(error: BaseException) -> str:
    """For a player or a member of staff."""
    if is_disk_full(error):
        return "The room's disk is full, so nothing can be saved until it has space."
    return "The room cannot use its database just now."


@contextmanager
def validating() -> Iterator[None]:
    """Turns the errors of a model's `full_clean` or `clean_fields` into a refusal."""
    try:
        yield
    except ValidationError as error:
        raise Invalid(error.message_dict) from None
