"""Returning cash to the safe, and correcting a float.

Either could hide a shortage, so each needs a reason and, under the two-person rules, a second person for any amount.
Each returns its fill, or the approval that it waits for.
"""

from decimal import Decimal

from casino.cashier import selectors
from casino.cashier.models import Approval, Fill, Shift
from casino.cashier.money import check_cash
from casino.core.errors import NotAllowed, Refused
from casino.players.access import require
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from . import approval_requests, receipts, shifts
from .checks import clean_text


def return_cash(*, shift_id: int, amount: Decimal, reason: str, key: str, actor: Player) -> Fill | Approval:
    require(actor, Can.SELL_AND_REDEEM)
    if not Shift.objects.filter(pk=shift_id, cashier=actor).exists():
        raise NotAllowed("That is not your drawer.")
    if not amount:
        raise Refused("Type the amount of cash that you are returning.")
    return _submit(Fill(shift_id=shift_id, kind=Fill.Kind.RETURN, amount=amount), reason, key, actor)


def correct_float(*, shift_id: int, amount: Decimal, reason: str, key: str, actor: Player) -> Fill | Approval:
    """`amount` is what the float really was. Like a reversal, it can be asked for anyone's drawer."""
    require(actor, Can.ADJUST)
    return _submit(Fill(shift_id=shift_id, kind=Fill.Kind.FLOAT, amount=amount), reason, key, actor)


def _submit(draft: Fill, reason: str, key: str, actor: Player) -> Fill | Approval:
    check_cash(draft.amount)
    draft.key, reason = receipts.entry_key(draft.kind, key), clean_text(reason, needed="Give a reason.")
    with receipts.cage_lock():
        if fill := shifts.previous_fill(draft):
            return fill
        if approval := Approval.objects.filter(key=draft.key).first():
            if (approval.shift_id, approval.cash) != (draft.shift_id, draft.amount):
                raise Refused("That request was already used for a different amount.")
            return approval.as_repeat()
        _check(draft)
        if not Room.current().two_person:
            return shifts.post_fill(draft, actor=actor, why=reason)
        request = Approval(key=draft.key, kind=draft.kind, chips=0, shift=draft.shift, cash=draft.amount, reason=reason)
        return approval_requests.ask(request, actor)


def _check(draft: Fill) -> None:
    shift = draft.shift
    if shift.status == Shift.Status.CLOSED:
        raise Refused("This shift has closed. If its over or short is wrong, undo that on its receipt.")
    if draft.kind == Fill.Kind.RETURN:
        if shift.status != Shift.Status.OPEN:
            raise Refused("No cash leaves a drawer while it is being counted.")
    elif selectors.waiting_on(shift).filter(kind=Fill.Kind.FLOAT).exists():
        raise Refused("A correction of this float is already waiting for approval.")
    elif draft.amount == shift.corrected_float:
        raise Refused("That is the float already.")
