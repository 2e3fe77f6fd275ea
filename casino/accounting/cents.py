"""The part of a drawer's over or short that is less than a chip.

Its entry moves the whole chips, and its receipt has the exact money. Every figure in money adds the difference.
"""

from bisect import bisect_right
from decimal import Decimal
from functools import cached_property
from itertools import accumulate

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


class Running:
    """Gives running balances their cents. The cage's entries are posted one by one, so their ids are in order."""

    def __init__(self, chip_value: Decimal) -> None:
        self.chip_value = chip_value

    def balance(self, account_kind: str, chips: int, entry_id: int) -> Decimal:
        """An account's balance after this entry, in money."""
        if account_kind not in SIGNS:
            return chips * self.chip_value
        ids, sums = self._history
        return worth(account_kind, chips, sums[bisect_right(ids, entry_id)], self.chip_value)

    @cached_property
    def _history(self) -> tuple[list[int], list[Decimal]]:
        rows = sorted(overs_and_shorts().values_list("entry", "money", "chips"))
        sums = accumulate((money - chips * self.chip_value for _, money, chips in rows), initial=ZERO)
        return [entry_id for entry_id, _, _ in rows], list(sums)


def worth(account_kind: str, chips: int, cents: Decimal, chip_value: Decimal) -> Decimal:
    """An account's amount in money, with the cents of the overs and shorts that are part of it."""
    return chips * chip_value + SIGNS.get(account_kind, 0) * cents + ZERO  # adding zero keeps -0.00 out
