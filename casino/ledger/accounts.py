"""The chart of accounts. Each is opened when it is first asked for."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import QuerySet, Sum

from casino.core.db.prepared import Prepared

from .models import Account


def house(kind: Account.Kind) -> Account:
    """The room's only account of this kind."""
    return _account(kind, may_overdraw=True)


def cage() -> Account:
    return house(Account.Kind.CAGE)


def wallet(player_id: int) -> Account:
    return _account(Account.Kind.WALLET, player_id=player_id)


def open_wallets(new_player_ids: Iterable[int]) -> list[Account]:
    kind = Account.Kind.WALLET
    return Account.objects.bulk_create(Account(code=code(kind, pk), kind=kind, player_id=pk) for pk in new_player_ids)


def of_players(kind: Account.Kind, player_ids: Collection[int]) -> dict[int, Account]:
    """The wallets or the markers of many, by player."""
    may_overdraw, theirs = (
        kind == Account.Kind.MARKER,
        Account.objects.filter(code__in=[code(kind, pk) for pk in player_ids]),
    )
    if missing := set(player_ids) - set(theirs.values_list("player", flat=True)):
        new = [
            Account(code=code(kind, pk), kind=kind, player_id=pk, may_overdraw=may_overdraw) for pk in sorted(missing)
        ]
        Account.objects.bulk_create(new, ignore_conflicts=True)
    return {each.player_id or 0: each for each in theirs}


def hold(player_id: int) -> Account:
    return _account(Account.Kind.HOLD, player_id=player_id)


def marker(player_id: int) -> Account:
    return _account(Account.Kind.MARKER, player_id=player_id, may_overdraw=True)


def stack(table_id: int, player_id: int) -> Account:
    return _account(Account.Kind.STACK, table_id=table_id, player_id=player_id)


def rake(table_id: int) -> Account:
    return _account(Account.Kind.RAKE, table_id=table_id)


def prize_pool(tournament_id: int) -> Account:
    return _account(Account.Kind.PRIZE_POOL, tournament_id=tournament_id)


def fees(tournament_id: int) -> Account:
    return _account(Account.Kind.FEES, tournament_id=tournament_id)


def bounties(tournament_id: int) -> Account:
    return _account(Account.Kind.BOUNTIES, tournament_id=tournament_id)


def season_fund(season_id: int) -> Account:
    kind = Account.Kind.SEASON_FUND
    return Account.objects.get_or_create(code=code(kind, season_id), defaults={"kind": kind})[0]


def overlay(tournament_id: int) -> Account:
    return _account(Account.Kind.OVERLAY, tournament_id=tournament_id, may_overdraw=True)


def wallet_balance(player_id: int) -> int:
    """What the player can spend: the chips in their wallet that are not held."""
    return wallet_balances([player_id]).get(player_id, 0)


def wallet_balances(player_ids: Collection[int]) -> dict[int, int]:
    return {player_id: max(balance - int(held), 0) for player_id, balance, held in Prepared(_wallets, player_ids)}


def _wallets(player_ids: Collection[int]) -> QuerySet[Any, Any]:
    wallets = Account.objects.filter(player__in=player_ids, kind=Account.Kind.WALLET)
    return wallets.values_list("player", "balance").annotate(held=Sum("held_chips__chips", default=0))


def owed(player_id: int) -> int:
    """What the player owes on markers."""
    name = code(Account.Kind.MARKER, player_id)
    return -sum(Prepared(lambda name: Account.objects.filter(code=name).values_list("balance", flat=True), name))


def code(kind: str, *ids: int) -> str:
    """An account's name in the API, the exports and the days' hashes, such as `stack:3:12`."""
    return ":".join(map(str, ["pool" if kind == Account.Kind.PRIZE_POOL else kind, *ids]))


def _account(kind: Account.Kind, *, may_overdraw: bool = False, **ids: int) -> Account:
    name, defaults = code(kind, *ids.values()), {"kind": kind, "may_overdraw": may_overdraw, **ids}
    found = Prepared(lambda name: Account.objects.filter(code=name), name).first()
    return found or Account.objects.get_or_create(code=name, defaults=defaults)[0]
