"""The room's refusals and faults. It imports no Django, so that the engine and the dealer can raise them.

Each interface translates a refusal in one place: `http.refusals` for pages, `http.api_problems` for the API,
`console.commands` for the terminal, and `gameplay.realtime` for the socket.
"""

import traceback
from collections.abc import Mapping, Sequence


class Refused(Exception):
    """The room will not do this, and nothing has changed. The message is for a person, and the code for a program."""

    code = "refused"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code or self.code


class NotAllowed(Refused):
    """Refused because of who is asking."""


class Busy(Refused):
    """Refused for now: the same request will be taken later."""

    code = "unavailable"


class Invalid(Refused):
    """Refused because of what some fields hold. `fields` has the messages about each."""

    code = "invalid-input"

    def __init__(self, fields: Mapping[str, str | Sequence[str]]) -> None:
        self.fields = {name: [said] if isinstance(said, str) else list(said) for name, said in fields.items()}
        super().__init__(" ".join(dict.fromkeys(message for said in self.fields.values() for message in said)))


class DealerRefused(Refused):
    """The dealer turns a request down. Any other refusal during a deal is a fault, and freezes the table."""


class FailedCheck(Exception):
    """An invariant is broken. The message is for the floor, and never names a card."""


def describe(error: BaseException) -> str:
    """Describes an error for a log. Only our own messages are quoted, since any other might hold a card."""
    if isinstance(error, Refused | FailedCheck):
        return str(error)
    frames = reversed(traceback.extract_tb(error.__traceback__))
    return f"{type(error).__name__} in {' < '.join(f'{frame.name}:{frame.lineno}' for frame in frames)}"
