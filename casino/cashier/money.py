"""Money is an exact decimal of two places, in the room's currency."""

from decimal import Decimal
from typing import Any, TypeVar

from django.db import models

from casino.core.errors import Refused

ZERO = Decimal("0.00")
MAX_CASH = Decimal("999999999999.99")

Set = TypeVar("Set")
Get = TypeVar("Get")


class MoneyField(models.Field[Set, Get]):
    """Kept in hundredths, since SQLite stores and sums a DecimalField as floating point."""

    _pyi_private_set_type: Decimal  # for django-stubs
    _pyi_private_get_type: Decimal

    def get_internal_type(self) -> str:
        return "BigIntegerField"

    def from_db_value(self, value: int | None, *context: Any) -> Decimal | None:
        return None if value is None else Decimal(value).scaleb(-2)

    def to_python(self, value: Any) -> Decimal | None:
        return None if value is None else Decimal(value)

    def get_prep_value(self, value: Any) -> int | None:
        return None if value is None else int(Decimal(value).scaleb(2))


def check_cash(amount: Decimal) -> None:
    if not (0 <= amount <= MAX_CASH and amount == round(amount, 2)):
        raise Refused(f"Cash must be from 0.00 to {MAX_CASH:,}, with two decimals at most.")
