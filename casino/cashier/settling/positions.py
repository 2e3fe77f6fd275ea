"""Reads each player's position at a cut-off from the ledger. It takes no lock, so call it in a snapshot."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from casino.cashier.models import Receipt
from casino.ledger.models import Account, Entry, HeldChips, Line
from casino.players.models import Player
from tables.models import Sitting

from . import arithmetic
from .models import Position

Kind = Entry.Kind
SLACK = timedelta(hours=1)  # between a sitting's times and those of its entries
OWN = (Account.Kind.WALLET, Account.Kind.MARKER)
COLLECTED = (Kind.COLLECTION, Kind.WRITE_OFF)
TRADE = (Kind.SALE, Kind.REDEMPTION, Kind.HOLD, Kind.RELEASE, *COLLECTED)
SINCE = {"settled_since": (Kind.SETTLEMENT,), "collected_since": COLLECTED, "traded_since": TRADE}
STAKES = (Kind.ENTRY, Kind.REBUY, Kind.ADD_ON, Kind.REFUND)
FIELDS: dict[str, str] = {
    Account.Kind.WALLET: "wallet",
    Account.Kind.MARKER: "marker",
    Account.Kind.STACK: "on_tables",
    Account.Kind.HOLD: "held",
}


def at(cut_off: datetime) -> list[Position]:
    """Unsaved, in the order of the players' ids. Those who had nothing and owed nothing are left out."""
    figures: dict[int, Counter[str]] = defaultdict(Counter)
    for player, name, chips in _figures(cut_off):
        figures[player][name] += chips
    for player, held in HeldChips.objects.values_list("account__player").annotate(Sum("chips")):
        chips = min(held, figures[player]["wallet"])
        figures[player].update(wallet=-chips, held=chips)
    closed = Player.objects.closed_ids()
    positions = []
    for player, each in sorted(figures.items()):
        since = {name: each.pop(name, 0) for name in (*SINCE, "marker_now")}
        chips = arithmetic.position(wallet=each["wallet"], marker=each["marker"], **since)
        if player not in closed and (chips or any(each.values())):
            positions.append(Position(player_id=player, chips=chips, **each))
    return positions


def receipts_since(moment: datetime, kinds: Collection[str]) -> QuerySet[Receipt]:
    """Those of these kinds, and the reversals of such."""
    return Receipt.objects.filter(Q(kind__in=kinds) | Q(reverses__kind__in=kinds), at__gt=moment)


def _figures(cut_off: datetime) -> Iterator[tuple[int, str, int]]:
    sittings = Sitting.objects.filter(
        Q(ended_at=None) | Q(ended_at__gt=cut_off - SLACK), started_at__lt=cut_off + SLACK
    )
    stacks = Account.objects.filter(pk__in=sittings.values("account"))
    # An account that is empty and has not moved since was empty then. Hands move none of these.
    later = Entry.objects.exclude(kind=Kind.HAND).filter(posted_at__gt=cut_off)
    in_use = Account.objects.filter(~Q(balance=0) | Q(pk__in=later.values("lines__account")))
    for accounts in (in_use.filter(kind__in=[*OWN, Account.Kind.HOLD]), stacks):
        for player, kind, balance in _not_empty(accounts, cut_off).values_list("player", "kind", "then"):
            yield player, FIELDS[kind], abs(balance)
    pots = in_use.filter(kind__in=[Account.Kind.PRIZE_POOL, Account.Kind.BOUNTIES])
    # Read apart: with stale statistics, PostgreSQL would work out every pool's balance again for each line.
    pools = list(_not_empty(pots, cut_off).values_list("pk", flat=True))
    staked = Line.objects.filter(account__in=pools, entry__kind__in=STAKES, entry__posted_at__lte=cut_off)
    yield from ((player, "in_tournaments", -chips) for player, chips in _moved(staked.values("entry")))
    for name, kinds in SINCE.items():
        keys = receipts_since(cut_off, kinds).values("entry__key")
        yield from ((player, name, chips) for player, chips in _moved(keys))
    markers = Account.objects.filter(kind=Account.Kind.MARKER, balance__lt=0).values_list("player", "balance")
    yield from ((player, "marker_now", -balance) for player, balance in markers)


def _not_empty(accounts: QuerySet[Account], cut_off: datetime) -> QuerySet[Any]:
    """Those that had a balance at the cut-off, which each has as `then`."""
    lines = Line.objects.filter(account=OuterRef("pk"), entry__posted_at__lte=cut_off)
    return accounts.annotate(then=Coalesce(Subquery(lines.order_by("-pk").values("balance")[:1]), 0)).exclude(then=0)


def _moved(entry_keys: QuerySet[Any, Any]) -> list[tuple[int, int]]:
    """What these entries did to each player's wallet and marker together."""
    lines = Line.objects.filter(entry__in=entry_keys, account__kind__in=OWN)
    return list(lines.values_list("account__player").annotate(Sum("amount")))
