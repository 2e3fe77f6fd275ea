"""The one way to move chips."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Sum

from casino.clock import room_time
from casino.core import formats
from casino.core.db import sql
from casino.core.db.prepared import Prepared
from casino.core.errors import FailedCheck, Refused
from casino.live import news
from casino.players.actors import Actor

from . import limits
from .models import Account, Entry, HeldChips, Line

MAX_AMOUNT = 1_000_000_000  # for one sale, buy-in or top-up


class NotEnoughChips(Refused):
    """An account does not cover what an entry would take from it."""


class Leg(NamedTuple):
    account_id: int
    amount: int
    purpose: str = Line.Purpose.TRANSFER


class _Locked(NamedTuple):
    """An account's row. The fields are its columns."""

    id: int
    kind: str
    balance: int
    may_overdraw: bool
    table_id: int | None
    tournament_id: int | None
    player_id: int | None


def check_amount(amount: int) -> None:
    if not 0 < amount <= MAX_AMOUNT:
        raise Refused(f"The amount must be from 1 to {formats.number(MAX_AMOUNT)} chips.")


@transaction.atomic
def transfer(
    *, key: str, kind: Entry.Kind, source: Account, target: Account, amount: int, actor: Actor, memo: str = ""
) -> bool:
    """Returns False if it was posted before."""
    check_amount(amount)
    legs = [Leg(source.pk, -amount), Leg(target.pk, amount)]
    return post(key=key, kind=kind, legs=legs, actor=actor, memo=memo) is not None


def post(
    *, key: str, kind: Entry.Kind, legs: Sequence[Leg], actor: Actor, memo: str = "", hand_number: int | None = None
) -> dict[int, int] | None:
    """Posts an entry in the caller's transaction. Returns the new balances, or None if it was posted before."""
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("An entry must be posted in a transaction.")
    if sum(leg.amount for leg in legs):
        raise FailedCheck(f"Entry {key} does not balance.")
    accounts = _lock({leg.account_id for leg in legs})
    if earlier := _legs_of(key):
        if sorted(earlier) != sorted(legs):
            raise Refused("That request was already used for a different amount or account.")
        return None
    if kind in limits.STAKES:
        limits.admit_legs(legs)
    held = _held([pk for pk, amount, _ in legs if amount < 0 and accounts[pk].kind == Account.Kind.WALLET])
    lines, balances = [], {pk: account.balance for pk, account in accounts.items()}
    for account_id, amount, purpose in legs:
        account, before = accounts[account_id], balances[account_id]
        if amount < 0 and not account.may_overdraw:
            _check_covered(-amount, before, held.get(account_id, 0))
        if account.kind == Account.Kind.MARKER and amount > -before:
            raise Refused(
                f"That would pay {formats.number(amount)} chips off a "
                f"marker on which {formats.number(-before)} are owed."
            )
        balances[account_id] = before + amount
        lines.append((key, account_id, str(purpose), amount, before + amount))
    sql.insert("ledger_line (entry_key, account_id, purpose, amount, balance)", lines)
    now = connection.ops.adapt_datetimefield_value(room_time.now())
    table_id = next((each.table_id for each in accounts.values() if each.table_id), None)
    tournament_id = next((each.tournament_id for each in accounts.values() if each.tournament_id), None)
    if not memo and kind != Entry.Kind.HAND:  # memos are hashed, so they hold no name that was typed
        memo = f"Table id {table_id}" if table_id else f"Tournament id {tournament_id}" if tournament_id else ""
    sql.insert(
        "ledger_entry (key, kind, actor_id, memo, posted_at, table_id, hand_number, tournament_id)",
        [(key, str(kind), actor.person_id, memo, now, table_id, hand_number, tournament_id)],
    )
    news.changed([each.player_id for each in accounts.values() if each.player_id and each.kind == Account.Kind.WALLET])
    return balances


def is_posted(key: str) -> bool:
    return bool(_legs_of(key))


def hold(*, key: str, wallet: Account, amount: int) -> None:
    """Keeps chips in a wallet for the entry with this key, until `release`. Call it in a transaction."""
    _check_covered(amount, lock(wallet), _held([wallet.pk]).get(wallet.pk, 0))
    HeldChips.objects.create(key=key, account=wallet, chips=amount)


def release(*, key: str) -> None:
    HeldChips.objects.filter(key=key).delete()


def lock(account: Account) -> int:
    """Returns its balance, which nobody else can change until the caller's transaction ends."""
    return _lock({account.pk})[account.pk].balance


def _held(account_ids: list[int]) -> dict[int, int]:
    """Read it after taking the accounts' locks, to see a hold that was made during the wait."""
    if not account_ids:
        return {}
    held = Prepared(
        lambda ids: HeldChips.objects.filter(account__in=ids).values_list("account").annotate(Sum("chips")), account_ids
    )
    return dict(held)


def _legs_of(key: str) -> list[sql.Row]:
    return sql.select("SELECT account_id, amount, purpose FROM ledger_line WHERE entry_key = %s", [key])


def _check_covered(amount: int, balance: int, held: int) -> None:
    if amount > (free := max(balance - held, 0)):
        note = (
            f" Another {formats.number(balance - free)} are held until staff decide on a correction."
            if balance > free
            else ""
        )
        raise NotEnoughChips(
            f"Not enough chips: that takes {formats.number(amount)}, and there are {formats.number(free)}.{note}"
        )


def _lock(account_ids: set[int]) -> dict[int, _Locked]:
    """Locks in the order of ids, so that two entries never wait for each other."""
    ids = list(account_ids)
    clause = "FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    query = f"SELECT {', '.join(_Locked._fields)} FROM ledger_account WHERE id IN {sql.placeholders(ids)}"
    return {row[0]: _Locked(*row) for row in sql.select(f"{query} ORDER BY id {clause}", ids)}
