"""Money is an exact decimal of two places, in the room's currency."""

from decimal import Decimal

from casino.core import formats
from casino.core.errors import Refused

ZERO = Decimal("0.00")
MAX_CASH = Decimal("999999999999.99")


def check_cash(amount: Decimal) -> None:
    if not (0 <= amount <= MAX_CASH and amount == round(amount, 2)):
        raise Refused(f"Cash must be from 0 to {formats.number(MAX_CASH)}, with two decimals at most.")
