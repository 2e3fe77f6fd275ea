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

from . import markers, receipts, shifts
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
    pay_marker: bool = True,
) -> Receipt:
    check_amount(amount)
    draft = Receipt(kind=kind, player=player, chips=amount if kind == Entry.Kind.SALE else -amount, tender=tender)
    draft.reference = reference
    return exchange(draft, accounts.wallet(player.pk), key=key, actor=actor, shown=shown, pay_marker=pay_marker)


sell_chips = partial(_trade, Entry.Kind.SALE)
redeem_chips = partial(_trade, Entry.Kind.REDEMPTION)


def exchange(
    draft: Receipt, account: Account, *, key: str, actor: Actor, shown: Terms | None = None, pay_marker: bool = True
) -> Receipt:
    """Chips for money, either way. In a staffed room a person does it at their open shift.

    A redemption from the wallet pays markers first. If they take it all, it is their receipt that is returned.
    Without `pay_marker` it is refused instead, for a caller that would pay out the whole amount.
    """
    require_cashier(actor, Can.SELL_AND_REDEEM, draft.player_id)
    check_tender(draft.tender)
    draft.reference, key = clean_text(draft.reference), receipts.entry_key(draft.kind, key)
    with receipts.cage_lock():
        if receipt := markers.previous_cash_out(key, draft):
            return receipt
        room, redeems = Room.current(), draft.kind == Entry.Kind.REDEMPTION
        owed = accounts.owed(draft.player_id or 0) if redeems else 0
        require_terms(shown, room, owed)
        if owed and not pay_marker:
            raise Refused(f"This player owes {receipts.in_words(owed)} on a marker, which must be paid first.")
        draft.shift = shifts.shift_for(actor, room)
        if owed and draft.player:
            repaid = markers.pay_first(player=draft.player, amount=-draft.chips, key=key, actor=actor, by_staff=True)
            draft.chips -= repaid.chips
            if not draft.chips:
                return repaid
        legs = receipts.legs_between(account, accounts.cage(), draft.chips)
        receipt = receipts.issue(draft, key=key, legs=legs, actor=actor)
        shifts.check_paid_from_drawer(receipt)
        return receipt


def terms(room: Room, owed: int = 0) -> Terms:
    """The chip value and currency, which can change until the books have an entry, and any debt that is paid first."""
    return {"chip_value": f"{room.chip_value:.2f}", "currency": room.currency, **({"owed": owed} if owed else {})}


def require_terms(shown: Terms | None, room: Room, owed: int = 0) -> None:
    debt = f"This player now owes {receipts.in_words(owed)} on a marker."
    worth = f"A chip is now worth {room.worth(1)}."
    require_unchanged(shown, terms(room, owed), debt if shown and shown.get("owed", 0) != owed else worth)


def check_tender(tender: str) -> None:
    if tender not in Tender.values:
        raise Refused(f"The tender must be one of: {', '.join(Tender.values)}.")
