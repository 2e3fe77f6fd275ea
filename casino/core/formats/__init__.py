"""Dates, clock times, chips and money, written for people. The words are English in every locale.

These functions write for the reader of the page or feed that is being made. Mail, pushes and stored text use the
methods of `room.formats`, which have the same names. Files and the API use neither.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, time, tzinfo
from decimal import Decimal

from .locales import DEFAULT
from .writing import MINUS, Formats

__all__ = ["DEFAULT", "MINUS", "Formats", "active", "money", "number", "override", "signed", "when"]

_active: ContextVar[Formats | None] = ContextVar("formats", default=None)


def active() -> Formats:
    return _active.get() or Formats.of(DEFAULT)


@contextmanager
def override(formats: Formats) -> Iterator[None]:
    token = _active.set(formats)
    try:
        yield
    finally:
        _active.reset(token)


def when(value: date | time, style: str = "", zone: tzinfo | None = None) -> str:
    return active().when(value, style, zone)


def number(value: float | Decimal) -> str:
    return active().number(value)


def signed(value: float | Decimal) -> str:
    return active().signed(value)


def money(amount: Decimal, currency: str, *, signed: bool = False) -> str:
    return active().money(amount, currency, signed=signed)
