"""A player's own limits cap the chips that they buy or draw on credit, as well as those that they put into play."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import QuerySet

from casino.cashier.models import Receipt
from casino.clock import room_time
from casino.core import formats
from casino.core.db.prepared import Prepared
from casino.core.errors import Refused
from casino.ledger.models import Entry
from casino.players.models import Limit

PURCHASES = (Entry.Kind.SALE, Entry.Kind.MARKER)


class Allowance(NamedTuple):
    period: str
    most: int
    left: int


def bought(player_id: int, days: int) -> int:
    """Chips bought or drawn in the last so many days, unless reversed. Chips cashed out or repaid are not taken off."""
    since = room_time.now() - timedelta(days=days)
    return sum(Prepared(_purchases, player_id, since))


def _purchases(player_id: int, since: datetime) -> QuerySet[Receipt, int]:
    sales = Receipt.objects.filter(player=player_id, kind__in=PURCHASES, at__gt=since, reversal=None)
    return sales.values_list("chips", flat=True)


def allowance(player_id: int) -> Allowance | None:
    """What the player may still buy under their tightest limit."""
    allowances = [
        Allowance(limit.get_days_display().lower(), most, max(most - bought(player_id, limit.days), 0))
        for limit in Prepared(lambda pk: Limit.objects.filter(player=pk).order_by("days"), player_id)
        if (most := limit.in_force()) is not None
    ]
    return min(allowances, key=lambda each: each.left, default=None)


def check(player_id: int, chips: int) -> None:
    if (limit := allowance(player_id)) and chips > limit.left:
        raise Refused(
            f"That would pass this player's own {limit.period} limit of {formats.number(limit.most)} chips. "
            f"They can buy {formats.number(limit.left)} more."
        )


def check_own(player_id: int, chips: int) -> None:
    """`check`, in words for the player."""
    if (own := allowance(player_id)) and chips > own.left:
        raise Refused(
            f"That would pass your own {own.period} limit of {formats.number(own.most)} chips. "
            f"You have {formats.number(own.left)} left."
        )
