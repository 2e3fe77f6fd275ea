"""The chart of accounts. Each is opened when it is first asked for."""

from collections.abc import Iterable

from django.db.models import F, Sum

from .models import Account


def house(kind: Account.Kind) -> Account:
    """The room's only account of this kind."""
    return _account(kind.value, kind, may_overdraw=True)


def cage() -> Account:
    return house(Account.Kind.CAGE)


def wallet(player_id: int) -> Account:
    return _account(f"wallet:{player_id}", Account.Kind.WALLET, player_id)


def open_wallets(new_player_ids: Iterable[int]) -> list[Account]:
    wallets = [Account(code=f"wallet:{pk}", kind=Account.Kind.WALLET, player_id=pk) for pk in new_player_ids]
    return Account.objects.bulk_create(wallets)


def hold(player_id: int) -> Account:
    return _account(f"hold:{player_id}", Account.Kind.HOLD, player_id)


def stack(table_id: int, player_id: int) -> Account:
    return _account(f"stack:{table_id}:{player_id}", Account.Kind.STACK, player_id)


def rake(table_id: int) -> Account:
    return _account(f"rake:{table_id}", Account.Kind.RAKE)


def prize_pool(tournament_id: int) -> Account:
    return _account(f"pool:{tournament_id}", Account.Kind.PRIZE_POOL)


def fees(tournament_id: int) -> Account:
    return _account(f"fees:{tournament_id}", Account.Kind.FEES)


def overlay(tournament_id: int) -> Account:
    return _account(f"overlay:{tournament_id}", Account.Kind.OVERLAY, may_overdraw=True)


def wallet_balance(player_id: int) -> int:
    """What the player can spend: the chips in their wallet that are not held."""
    wallets = Account.objects.filter(player_id=player_id, kind=Account.Kind.WALLET).order_by("pk")
    free = wallets.annotate(free=F("balance") - Sum("held_chips__chips", default=0))
    return max(int(free.values_list("free", flat=True).first() or 0), 0)


def _account(code: str, kind: Account.Kind, player_id: int | None = None, may_overdraw: bool = False) -> Account:
    defaults = {"kind": kind, "player_id": player_id, "may_overdraw": may_overdraw}
    return Account.objects.get_or_create(code=code, defaults=defaults)[0]
