"""What the players' pages show."""

from typing import NamedTuple

from django.db.models import F, Prefetch, QuerySet

from casino.cashier.services import purchase_limits
from casino.ledger import limits
from casino.players.models import Limit, Player
from tables.guests import GuestOf, seen_by
from tables.models import Sitting, Table
from tables.selectors import count_at, tables
from tables.waitlist.models import WaitlistSpot


def lobby_tables(*, q: str = "", game: str = "", free: bool = False, guest_of: GuestOf = ()) -> QuerySet[Table]:
    """Each also has `seated`, its sittings, `held`, its held seats, `waiting` and `spare`, the seats anyone may take.

    The order depends on none of these, so that the list does not shift as a player taps it.
    """
    found = tables(q=q).filter(seen_by(guest_of), status=Table.Status.OPEN, kind=Table.Kind.CASH)
    found = found.annotate(
        waiting=count_at(WaitlistSpot.objects.waiting(), table="pk"),
        spare=F("seats") - F("taken") - count_at(WaitlistSpot.objects.all(), table="pk"),
    )
    if game:
        found = found.filter(game=game)
    if free:
        found = found.filter(spare__gt=0)
    sittings = Sitting.objects.current().select_related("player").order_by("seat")
    return found.order_by("ante", "pk").prefetch_related(
        Prefetch("sittings", sittings, to_attr="seated"),
        Prefetch("waitlist_spots", WaitlistSpot.objects.held(), to_attr="held"),
    )


def is_newcomer(player: Player) -> bool:
    """Whether the player has never sat at a real table, and so is offered practice first."""
    return not player.is_staff and not player.sittings.exclude_practice().exists()


class LimitUse(NamedTuple):
    limit: Limit
    bought: int
    staked: int

    @property
    def used(self) -> int:
        return max(self.bought, self.staked)


def limit_uses(player: Player) -> list[LimitUse]:
    """One for each period, whether or not it has a limit."""
    stored = {limit.days: limit for limit in player.limits.all()}
    staked = limits.staked_in_each(player.pk, Limit.Period.values)
    return [
        LimitUse(stored.get(days, Limit(days=days)), purchase_limits.bought(player.pk, days), staked[days])
        for days in Limit.Period
    ]
