"""What both a model's field and its migration must name."""

from decimal import Decimal
from functools import cache
from typing import Any, TypeVar
from zoneinfo import available_timezones

from django.db import models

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


@cache
def time_zones() -> dict[str, str]:
    """The labels of this machine's time zones, by name."""
    return {name: name.replace("_", " ") for name in sorted(available_timezones()) if "/" in name or name == "UTC"}
