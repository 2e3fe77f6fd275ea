from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import InterfaceError, InternalError, OperationalError

from casino.core.errors import Invalid

# The database is away or busy, has ended a stalled transaction, or has become a standby: try again.
UNAVAILABLE = (OperationalError, InterfaceError, InternalError)


@contextmanager
def validating() -> Iterator[None]:
    """Turns the errors of a model's `full_clean` or `clean_fields` into a refusal."""
    try:
        yield
    except ValidationError as error:
        raise Invalid(error.message_dict) from None
