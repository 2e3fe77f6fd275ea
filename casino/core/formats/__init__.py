"""Dates, clock times, chips and money, written for people. The words are English in every locale.

These functions write for the reader of the page or feed that is being made. Mail, pushes and stored text use the
methods of `room.formats`, which have the same names, or `in_room_formats()`. Files and the API use `fixed()`.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from datetime import date, time, tzinfo
from decimal import Decimal

from .locales import DEFAULT
from .writing import MINUS, Formats

__all__ = [
    "DEFAULT",
    "MINUS",
    "Formats",
    "active",
    "fixed",
    "minutes",
    "money",
    "number",
    "override",
    "percent",
    "signed",
    "when",
]

# It holds a function, since asgiref inspects each value on the event loop, where a lazy one cannot read the room.
_active: ContextVar[Callable[[], Formats]] = ContextVar("formats", default=lambda: Formats.of(DEFAULT))


def active() -> Formats:
    return _active.get()()


@contextmanager
def override(formats: Formats) -> Iterator[None]:
    token = _active.set(lambda: formats)
    try:
        yield
    finally:
        _active.reset(token)


def fixed() -> AbstractContextManager[None]:
    """For files and the API, which are the same whoever asks."""
    return override(Formats.of(DEFAULT))


def when(value: date | time, style: str = "", zone: tzinfo | None = None) -> str:
    return active().when(value, style, zone)


def number(value: float | Decimal) -> str:
    return active().number(value)


def signed(value: float | Decimal) -> str:
    return active().signed(value)


def percent(basis_points: int) -> str:
    return active().percent(basis_points)


def minutes(seconds: float) -> str:
    """Such as "10" or "2.5"."""
    return number(Decimal(round(seconds * 100 / 60)) / 100)


def money(amount: Decimal, currency: str, *, signed: bool = False) -> str:
    return active().money(amount, currency, signed=signed)
