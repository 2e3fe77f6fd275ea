"""Moving players and their opening balances in: all of them, or none."""

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError

from casino.ledger import accounts
from casino.ledger.models import Account, Entry
from casino.ledger.services import Leg
from casino.players.models import Player
from casino.players.roles import Can
from casino.room import log
from casino.room.errors import Refused

from .. import receipts
from ..clerks import Clerk, clerk_for
from ..models import Import, Receipt
from .plan import Newcomer, Plan

BATCH = 500  # players to an entry


def carry_out(plan: Plan, *, actor: Player | None) -> Import | None:
    """Returns None if there was nobody to add."""
    clerk = clerk_for(actor, Can.BAR_PLAYERS)
    if plan.errors:
        raise Refused(f"Nothing was imported: {len(plan.errors):,} of the rows cannot be used.")
    try:
        with receipts.cage_lock():
            if not plan.new or Import.objects.filter(digest=plan.digest).exists():
                return None
            facts = {"players": len(plan.new), "chips": plan.chips}
            moved = Import.objects.create(digest=plan.digest, actor=actor, **facts)
            for start in range(0, len(plan.new), BATCH):
                _open_accounts(plan.new[start : start + BATCH], f"{moved.pk}:{start}", clerk)
            log.record(actor_id=clerk.person_id, action="Imported players", target=moved, after=facts)
            return moved
    except IntegrityError as error:
        raise Refused("Nothing was imported: one of the usernames has just been taken. Try again.") from error


def _open_accounts(newcomers: list[Newcomer], key: str, clerk: Clerk) -> None:
    unusable = make_password(None)
    players = Player.objects.bulk_create(
        Player(username=each.username, email=each.email, name=each.name, password=unusable) for each in newcomers
    )
    if balances := {player.pk: each.balance for player, each in zip(players, newcomers, strict=True) if each.balance}:
        chips = sum(balances.values())
        legs = [Leg(accounts.house(Account.Kind.OPENING).pk, -chips)]
        legs += map(Leg, [wallet.pk for wallet in accounts.open_wallets(balances)], balances.values())
        receipts.issue(Receipt(kind=Entry.Kind.OPENING, chips=chips), key=key, legs=legs, clerk=clerk)
