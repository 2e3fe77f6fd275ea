"""Issuing chips to many at once, under the rules of a single sale or marker. Whoever those refuse is left out."""

import time
from collections.abc import Collection

from django.db import connection

from casino.cashier import credit
from casino.cashier.models import Receipt
from casino.cashier.services import receipts, sales, shifts
from casino.cashier.services.checks import require_cashier
from casino.core import formats
from casino.core.db import sql
from casino.core.errors import Refused
from casino.core.shown_terms import Terms
from casino.ledger import accounts
from casino.ledger.models import Account, Entry
from casino.ledger.services import check_amount
from casino.players.access import require
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from .models import Batch, Share

MOST_PLAYERS = 2000
STEP = 50  # players in one transaction
PAUSE = 0.11  # seconds between two: SQLite's waiting writers try again every 0.1, and must find the lock free


def begin(
    *,
    player_ids: Collection[int],
    amount: int,
    tender: str,
    key: str,
    actor: Player,
    past_limit: bool = False,
    shown: Terms | None = None,
    last_seen: int | None = None,
) -> Batch:
    """Stores the batch for `finish`, and moves nothing. With no tender the chips are on credit.

    `last_seen` is the latest batch when the form was shown, so that a second tab does not serve its players again.
    """
    require(actor, Can.SELL_AND_REDEEM)
    check_amount(amount)
    if tender:
        sales.check_tender(tender)
    if not 0 < len(wanted := set(player_ids)) <= MOST_PLAYERS:
        raise Refused(f"Tick from 1 to {formats.number(MOST_PLAYERS)} players.")
    facts = {"cashier_id": actor.pk, "chips": amount, "tender": tender, "past_limit": past_limit}
    with receipts.cage_lock():
        if batch := Batch.objects.filter(key=key).first():
            same = all(getattr(batch, name) == value for name, value in facts.items())
            if not same or wanted != set(batch.shares.values_list("player", flat=True)):
                raise Refused(f"That form was already used for {str(batch).lower()}. Check its receipts first.")
        else:
            sales.require_terms(shown, room := Room.current())
            shifts.shift_for(actor, room)
            if Player.objects.filter(pk__in=wanted).count() != len(wanted):
                raise Refused("There is no such player.")
            if last_seen is not None:
                _require_none_since(last_seen, wanted)
            batch = Batch.objects.create(key=key, **facts)
            rows = [(batch.pk, pk, False, "") for pk in sorted(wanted)]
            sql.load("batches_share (batch_id, player_id, is_done, refusal)", rows)
    return batch


def finish(*, batch: Batch, actor: Player) -> bool:
    """Serves whoever is left, a few at a time, so that no hand or buy-in waits long. Returns whether anyone was."""
    require(actor, Can.SELL_AND_REDEEM)
    if actor.pk != batch.cashier_id:
        raise Refused(f"Only {batch.cashier}, who began this batch, can finish it.")
    served = step = _serve_some(batch, actor)
    while step == STEP:
        if connection.vendor == "sqlite":
            time.sleep(PAUSE)
        step = _serve_some(batch, actor)
    return bool(served)


def _require_none_since(batch_id: int, player_ids: Collection[int]) -> None:
    if share := Share.objects.filter(batch__gt=batch_id, player__in=player_ids, refusal="").first():
        raise Refused(
            f"{share.batch} took in some of these players after this page was opened, so nothing was done. "
            "Check the ticks."
        )


def _serve_some(batch: Batch, actor: Player) -> int:
    with receipts.cage_lock():
        if not (
            ids := list(batch.shares.filter(is_done=False).order_by("player").values_list("player", flat=True)[:STEP])
        ):
            return 0
        kind = Entry.Kind.SALE if batch.tender else Entry.Kind.MARKER
        shift = shifts.shift_for(actor, Room.current())
        drafts = [Receipt(kind=kind, player_id=pk, chips=batch.chips, tender=batch.tender, shift=shift) for pk in ids]
        wallets = accounts.of_players(Account.Kind.WALLET, ids)
        sources = dict.fromkeys(ids, accounts.cage()) if batch.tender else accounts.of_players(Account.Kind.MARKER, ids)
        involved = [each.pk for each in (*wallets.values(), *sources.values())]
        list(Account.objects.filter(pk__in=involved).select_for_update(no_key=True).order_by("pk").values_list("pk"))

        refused = {} if batch.tender else credit.refusals(ids, batch.chips, actor, past_limit=batch.past_limit)
        refused |= receipts.refusals(drafts)
        if actor.pk in ids:
            try:
                require_cashier(actor, Can.SELL_AND_REDEEM, actor.pk)
            except Refused as refusal:
                refused[actor.pk] = refusal
        postings = [
            receipts.Posting(
                draft,
                receipts.entry_key(kind, f"batch:{batch.key}:{pk}"),
                receipts.legs_between(wallets[pk], sources[pk], batch.chips),
            )
            for pk, draft in zip(ids, drafts, strict=True)
            if pk not in refused
        ]
        receipts.issue_all(postings, actor=actor)
        shares = [
            Share(batch=batch, player_id=pk, is_done=True, receipt_id=draft.number, refusal=str(refused.get(pk, "")))
            for pk, draft in zip(ids, drafts, strict=True)
        ]
        changing = ["is_done", "receipt", "refusal"]
        Share.objects.bulk_create(
            shares, update_conflicts=True, update_fields=changing, unique_fields=["batch", "player"]
        )
        return len(ids)
