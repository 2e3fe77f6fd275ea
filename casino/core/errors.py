import traceback

from django.core.exceptions import PermissionDenied
from django.db import InterfaceError, InternalError, OperationalError

# The database is away or busy, has ended a stalled transaction, or has become a standby: try again.
UNAVAILABLE = (OperationalError, InterfaceError, InternalError)


class Refused(Exception):
    """The room will not do this, and nothing has changed. The message is for the person who asked."""


class NotAllowed(Refused, PermissionDenied):
    """Refused for who is asking. A view that does not catch it answers 403."""


class Busy(Refused):
    """Refused for now: the same request will be taken later."""


class FailedCheck(Exception):
    """Something that must always hold does not. The message is for the floor, and never names a card."""


def describe(error: BaseException) -> str:
    """Fit for a log. Only our own messages are quoted, since any other might hold a card."""
    if isinstance(error, Refused | FailedCheck):
        return str(error)
    frames = reversed(traceback.extract_tb(error.__traceback__))
    return f"{type(error).__name__} in {' < '.join(f'{frame.name}:{frame.lineno}' for frame in frames)}"
