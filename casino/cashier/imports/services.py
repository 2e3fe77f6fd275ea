"""Imports players and their opening balances: all of them, or none."""

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.core import formats
from casino.core.console.progress import progress
from casino.core.errors import Refused
from casino.ledger import accounts
from casino.ledger.models import Account, Entry
from casino.ledger.services import Leg
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.models import Player
from casino.players.roles import Can
from tables.models import Sitting

from ..models import Import, Receipt
from ..services import receipts
from . import previous_imports
from .plan import Plan
from .reading.cells import ListedPlayer

BATCH = 500  # players to an entry
MOST_DURING_PLAY = 5000  # on SQLite, whose one writer they take for under a second


def carry_out(plan: Plan, *, actor: Actor) -> Import | None:
    """Returns None if there was nobody to add."""
    require(actor, Can.BAR_PLAYERS)
    if plan.errors:
        raise Refused(f"Nothing was imported: {formats.number(len(plan.errors))} of the rows cannot be used.")
    if settings.EMBEDDED and len(plan.new) > MOST_DURING_PLAY and _anyone_is_playing():
        raise Refused(
            f"Nothing was imported: "
            f"adding over {formats.number(MOST_DURING_PLAY)} players at once would stop every table meanwhile. "
            "Split the file, or stop for maintenance first."
        )
    try:
        with receipts.cage_lock():
            if not plan.new or Import.objects.filter(digest=plan.digest).exists():
                return None
            facts = {"players": len(plan.new), "chips": plan.chips}
            moved = Import.objects.create(digest=plan.digest, actor_id=actor.person_id, **facts)
            for start in progress(range(0, len(plan.new), BATCH), "Adding players"):
                key = receipts.entry_key(Entry.Kind.OPENING, f"{moved.pk}:{start}")
                _open_accounts(plan.new[start : start + BATCH], key, actor)
            log.record(actor=actor, action=Action.IMPORT_COMPLETED, target=moved, after=facts)
            return moved
    except IntegrityError as error:
        raise Refused("Nothing was imported: one of the usernames has just been taken. Try again.") from error


def _anyone_is_playing() -> bool:
    return Sitting.objects.current().filter(player__is_bot=False, table__due_at__isnull=False).exists()


def _open_accounts(new_players: list[ListedPlayer], key: str, actor: Actor) -> None:
    unusable = make_password(None)
    players = Player.objects.bulk_create(
        Player(username=each.username, email=each.email, name=each.name, password=unusable) for each in new_players
    )
    previous_imports.remember(players)
    if balances := {player.pk: each.balance for player, each in zip(players, new_players, strict=True) if each.balance}:
        chips = sum(balances.values())
        legs = [Leg(accounts.house(Account.Kind.OPENING).pk, -chips)]
        legs += map(Leg, [wallet.pk for wallet in accounts.open_wallets(balances)], balances.values())
        receipts.issue(Receipt(kind=Entry.Kind.OPENING, chips=chips), key=key, legs=legs, actor=actor)
