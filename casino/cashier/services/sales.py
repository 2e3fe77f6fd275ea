"""Selling and redeeming chips. `key` names a request, so that a repeat gets the first one's receipt."""

from functools import partial

from casino.cashier.models import Receipt, Tender
from casino.core.errors import Refused
from casino.core.shown_terms import Terms, require_unchanged
from casino.ledger import accounts
from casino.ledger.models import Account, Entry
from casino.ledger.services import check_amount
from casino.players.actors import Actor
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from . import receipts, shifts
from .checks import clean_text, require_cashier


def _trade(
    kind: Entry.Kind,
    *,
    player: Player,
    amount: int,
    key: str,
    actor: Actor,
    tender: str = Tender.OTHER,
    reference: str = "",
    shown: Terms | None = None,
) -> Receipt:
    check_amount(amount)
    draft = Receipt(kind=kind, player=player, chips=amount if kind == Entry.Kind.SALE else -amount, tender=tender)
    draft.reference = reference
    return exchange(draft, accounts.wallet(player.pk), key=key, actor=actor, shown=shown)


sell_chips = partial(_trade, Entry.Kind.SALE)
redeem_chips = partial(_trade, Entry.Kind.REDEMPTION)


def exchange(draft: Receipt, account: Account, *, key: str, actor: Actor, shown: Terms | None = None) -> Receipt:
    """Chips for money, either way. In a staffed room a person does it at their open shift."""
    require_cashier(actor, Can.SELL_AND_REDEEM, draft.player_id)
    check_tender(draft.tender)
    draft.reference, key = clean_text(draft.reference), receipts.entry_key(draft.kind, key)
    with receipts.cage_lock():
        if receipt := receipts.previous_receipt(key, draft):
            return receipt
        room = Room.current()
        require_unchanged(shown, terms(room), f"A chip is now worth {room.chip_value:,} {room.currency}.")
        draft.shift = shifts.shift_for(actor, room)
        legs = receipts.legs_between(account, accounts.cage(), draft.chips)
        receipt = receipts.issue(draft, key=key, legs=legs, actor=actor)
        shifts.check_paid_from_drawer(receipt)
        return receipt


def terms(room: Room) -> Terms:
    """The chip value and currency, which can change until the books have an entry."""
    return {"chip_value": f"{room.chip_value:.2f}", "currency": room.currency}


def check_tender(tender: str) -> None:
    if tender not in Tender.values:
        raise Refused(f"The tender must be one of: {', '.join(Tender.values)}.")
