"""The part of a drawer's over or short that is less than a chip.

Its entry moves the whole chips, and its receipt has the exact money. Every figure in money adds the difference.
"""

from decimal import Decimal

from django.db.models import QuerySet, Sum

from casino.cashier.models import Receipt
from casino.cashier.money import ZERO
from casino.ledger.models import Account, Entry

# The accounts that have such cents, and their sign when a drawer is over.
SIGNS: dict[str, int] = {Account.Kind.CAGE: -1, Account.Kind.OVER_SHORT: 1}


def overs_and_shorts() -> QuerySet[Receipt]:
    return Receipt.objects.filter(kind=Entry.Kind.OVER_SHORT)


def total(receipts: QuerySet[Receipt], chip_value: Decimal) -> Decimal:
    """The cents of these overs and shorts. Positive is over."""
    sums = receipts.aggregate(money=Sum("money"), chips=Sum("chips", default=0))
    left: Decimal = (sums["money"] or ZERO) - sums["chips"] * chip_value
    return left


def worth(account_kind: str, chips: int, cents: Decimal, chip_value: Decimal) -> Decimal:
    """An account's amount in money, with the cents of the overs and shorts that are part of it."""
    return chips * chip_value + SIGNS.get(account_kind, 0) * cents + ZERO  # adding zero keeps -0.00 out
