"""Checks that a player may stake chips: their status, any break or self-exclusion, and their own limits."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import QuerySet

from casino.clock import room_time
from casino.core import formats
from casino.core.db.prepared import Prepared
from casino.core.errors import Refused
from casino.players.models import Limit, Player

from .models import Account, Entry, Line

# The kinds of entry that put a wallet's chips into play. `post` checks each, and they count toward the limits.
STAKES = {Entry.Kind.BUY_IN, Entry.Kind.TOP_UP, Entry.Kind.ENTRY, Entry.Kind.REBUY, Entry.Kind.ADD_ON}


class Allowance(NamedTuple):
    left: int
    most: int
    period: str


def allowance(player_id: int) -> Allowance | None:
    """Under whichever of the player's own limits leaves them least."""
    allowances = [
        Allowance(max(most - staked(player_id, limit.days), 0), most, limit.get_days_display().lower())
        for limit in Prepared(lambda pk: Limit.objects.filter(player=pk), player_id)
        if (most := limit.in_force()) is not None
    ]
    return min(allowances, default=None)


def admit(*, player_id: int, amount: int = 0) -> None:
    """Refuses a player who may not play, or may not stake this much. Call it yourself only where no chips move."""
    [player] = Prepared(lambda pk: Player.objects.filter(pk=pk), player_id)
    if player.is_bot and not settings.DEMO:
        raise Refused("Bots play only at practice tables.")
    if reason := player.play_restriction():
        raise Refused(reason)
    if amount and (own := allowance(player_id)) and amount > own.left:
        raise Refused(
            f"Putting {formats.number(amount)} into play would pass your {own.period} "
            f"buy-in limit of {formats.number(own.most)} chips. You have {formats.number(own.left)} left."
        )


def admit_legs(legs: Iterable[tuple[int, int, str]]) -> None:
    """For `post`, which holds the wallet's lock: two buy-ins at once cannot both spend the same allowance."""
    paid: dict[int, int] = {}
    for account_id, amount, _ in legs:
        paid[account_id] = paid.get(account_id, 0) - min(amount, 0)
    wallets = Prepared(
        lambda ids: Account.objects.filter(pk__in=ids, kind=Account.Kind.WALLET).values_list("pk", "player"),
        [pk for pk in paid if paid[pk]],
    )
    for account_id, player_id in wallets:
        admit(player_id=player_id, amount=paid[account_id])


def staked(player_id: int, days: int) -> int:
    """What the player has put into play in the last so many days. Chips that came back are not taken off."""
    return staked_in_each(player_id, [days])[days]


def staked_in_each(player_id: int, periods: Collection[int]) -> dict[int, int]:
    starts = {days: room_time.now() - timedelta(days=days) for days in periods}
    stakes = Prepared(_stakes, player_id, min(starts.values()))
    return {days: -sum(amount for at, amount in stakes if at > since) for days, since in starts.items()}


def _stakes(player_id: int, since: datetime) -> QuerySet[Line, tuple[datetime, int]]:
    wallet = Line.objects.filter(account__player_id=player_id, account__kind=Account.Kind.WALLET)
    stakes = wallet.filter(amount__lt=0, entry__kind__in=STAKES, entry__posted_at__gt=since)
    return stakes.values_list("entry__posted_at", "amount")
