"""Promotions, compensation, adjustments, write-offs and reversals. Each needs a reason, and may need a second person.

Each returns its receipt, or the approval that it waits for. Chips and cash that a waiting request would take are held.
"""

from datetime import timedelta

from django.db.models import Q, Sum

from casino.cashier import selectors
from casino.cashier.models import Approval, CashOut, Receipt, Shift
from casino.clock import room_time
from casino.core import formats
from casino.core.errors import Refused
from casino.ledger import accounts
from casino.ledger.models import Account, Entry, Line
from casino.ledger.services import Leg, check_amount, lock
from casino.players.actors import SYSTEM, Actor
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room
from tables.models import Table
from tables.seats.settlement import hand_key

from . import approval_requests, receipts, shifts
from .checks import clean_text, require_cashier

Kind = Entry.Kind

COUNTED_TOGETHER = timedelta(hours=24)
THRESHOLDS_PER_ACTOR = 10  # what one person or API key may move alone in that time, over all wallets

HOUSE: dict[str, Account.Kind] = {  # the account that pays
    Kind.PROMOTION: Account.Kind.PROMOTIONS,
    Kind.COMPENSATION: Account.Kind.COMPENSATION,
    Kind.ADJUSTMENT: Account.Kind.ADJUSTMENTS,
    Kind.WRITE_OFF: Account.Kind.BAD_DEBTS,
}
REVERSIBLE = {*HOUSE, Kind.SALE, Kind.REDEMPTION, Kind.OVER_SHORT, Kind.MARKER, Kind.COLLECTION, Kind.SETTLEMENT}
TERMS = ("kind", "player_id", "chips", *receipts.SUBJECT)  # what a request and its receipt have in common


def promote(*, player: Player, amount: int, reason: str, key: str, actor: Actor) -> Receipt | Approval:
    check_amount(amount)
    return _submit(Receipt(kind=Kind.PROMOTION, player=player, chips=amount), reason, key, actor)


def compensate(
    *, player: Player, amount: int, table: Table, hand: int, reason: str, key: str, actor: Actor
) -> Receipt | Approval:
    """Pays for what went wrong in a hand. The caller knows that the player was in it."""
    check_amount(amount)
    draft = Receipt(kind=Kind.COMPENSATION, player=player, chips=amount, corrects_table=table, corrects_hand=hand)
    return _submit(draft, reason, key, actor)


def adjust(
    *,
    player: Player,
    amount: int,
    reason: str,
    key: str,
    actor: Actor,
    receipt: Receipt | None = None,
    table: Table | None = None,
    hand: int | None = None,
) -> Receipt | Approval:
    """A negative amount takes chips away. It may name the receipt, or the table and hand, that it corrects."""
    check_amount(abs(amount))
    _check_named(player, receipt, table, hand)
    draft = Receipt(kind=Kind.ADJUSTMENT, player=player, chips=amount)
    draft.corrects_receipt, draft.corrects_table, draft.corrects_hand = receipt, table, hand
    return _submit(draft, reason, key, actor)


def write_off(*, player: Player, amount: int, reason: str, key: str, actor: Actor) -> Receipt | Approval:
    check_amount(amount)
    return _submit(Receipt(kind=Kind.WRITE_OFF, player=player, chips=amount), reason, key, actor)


def reverse(*, receipt: Receipt, reason: str, key: str, actor: Actor) -> Receipt | Approval:
    if not is_reversible(receipt):
        raise Refused(
            "Only a sale, redemption, promotion, compensation, adjustment, marker, payment, write-off "
            "or drawer's over or short can be reversed."
        )
    kind = Kind.OVER_SHORT if receipt.kind == Kind.OVER_SHORT else Kind.REVERSAL
    draft = Receipt(kind=kind, player=receipt.player, chips=-receipt.chips)
    draft.reverses_id, draft.tender = receipt.number, receipt.tender
    return _submit(draft, reason, key, actor)


def is_reversible(receipt: Receipt) -> bool:
    return receipt.kind in REVERSIBLE and not receipt.reverses_id


def post_approved(approval: Approval, *, approver: Player, requester: Actor) -> Receipt:
    """The caller holds `cage_lock`."""
    draft = Receipt(**_terms(approval), approver=approver)
    draft.reason = approval.reason
    return _post(draft, approval.key, requester)


def _check_named(player: Player, receipt: Receipt | None, table: Table | None, hand: int | None) -> None:
    if (receipt and table) or (table is None) != (hand is None):
        raise Refused("Name either a receipt, or a table and the number of a hand.")
    if receipt and not Line.objects.filter(account__player=player, entry=receipt.entry).exists():
        raise Refused(f"{receipt} is not this player's.")
    if table and hand is not None and not _was_in_hand(player, table, hand):
        raise Refused(f"This player was not in a finished or voided hand {formats.number(hand)} at that cash table.")


def _was_in_hand(player: Player, table: Table, number: int) -> bool:
    if Line.objects.filter(account__player=player, entry__key=hand_key(table.pk, number)).exists():
        return True
    voided = table.voided_hands.filter(number=number)
    return any(hand.sittings().filter(player=player).exclude(account=None).exists() for hand in voided)


def _submit(draft: Receipt, reason: str, key: str, actor: Actor) -> Receipt | Approval:
    require_cashier(actor, Can.RULE_ON_DISPUTES if draft.kind == Kind.COMPENSATION else Can.ADJUST, draft.player_id)
    draft.reason, key = clean_text(reason, needed="Give a reason."), receipts.entry_key(draft.kind, key)
    with receipts.cage_lock():
        if receipt := receipts.previous_receipt(key, draft):
            return receipt
        if approval := Approval.objects.filter(key=key).first():
            receipts.require_same(approval, draft, *TERMS)
            return approval.as_repeat()
        if draft.reverses_id and selectors.pending_approvals().filter(reverses=draft.reverses_id).exists():
            raise Refused("A reversal of this receipt is already waiting for approval.")
        if actor != SYSTEM and _needs_approval(draft, actor):
            return approval_requests.ask(_request_for(draft, key), actor)
        return _post(draft, key, actor)


def _needs_approval(draft: Receipt, actor: Actor) -> bool:
    """Any amount does from a role that moves no chips, for a drawer, or to correct a restricted player's wallet up."""
    if not actor.can(Can.ADJUST):
        return True
    if not (room := Room.current()).two_person:
        return False
    if not draft.player_id:
        return True
    if draft.names_a_mistake and draft.chips > 0 and Player.objects.get(pk=draft.player_id).play_restriction():
        return True
    return _passes_threshold(draft, actor, room)


def _passes_threshold(draft: Receipt, actor: Actor, room: Room) -> bool:
    """Adds the actor's recent unapproved amounts in the same direction, so that splitting one gains nothing."""
    unapproved = Receipt.objects.filter(
        Q(chips__gt=0) if draft.chips > 0 else Q(chips__lt=0),
        kind__in=[*HOUSE, Kind.REVERSAL],
        at__gt=room_time.now() - COUNTED_TOGETHER,
        approver=None,
    ).exclude(cashier=None, api_key_id=None)
    by_actor = Q(cashier=actor.person_id) if actor.person_id else Q(api_key_id=actor.api_key_id)
    limits = [(Q(player=draft.player_id), 1), (by_actor, THRESHOLDS_PER_ACTOR)]
    return any(
        abs(unapproved.filter(whose).aggregate(chips=Sum("chips", default=0))["chips"] + draft.chips)
        > thresholds * room.approval_threshold
        for whose, thresholds in limits
    )


def _post(draft: Receipt, key: str, actor: Actor) -> Receipt:
    """A reversal corrects the drawer of the mistake, unless that drawer has been counted and closed."""
    if original := _reversed_by(draft):
        draft.tender, draft.money = original.tender, -original.money
        draft.shift = Shift.objects.filter(pk=original.shift_id or 0).exclude(status=Shift.Status.CLOSED).first()
        CashOut.objects.filter(outcome=original).update(status=CashOut.Status.REVERSED)
        legs = _mirror(original)
    else:
        account = accounts.marker if draft.kind == Kind.WRITE_OFF else accounts.wallet
        legs = receipts.legs_between(account(draft.player_id or 0), accounts.house(HOUSE[draft.kind]), draft.chips)
    receipt = receipts.issue(draft, key=key, legs=legs, actor=actor)
    shifts.check_paid_from_drawer(receipt)
    return receipt


def _mirror(original: Receipt) -> list[Leg]:
    """The opposite of each line. Chips that were paid from a hold go back to the wallet."""
    legs = []
    for line in original.entry.lines.select_related("account").order_by("pk"):
        held = line.account.kind == Account.Kind.HOLD
        account = accounts.wallet(line.account.player_id or 0) if held else line.account
        legs.append(Leg(account.pk, -line.amount))
    return legs


def _reversed_by(draft: Receipt) -> Receipt | None:
    if not draft.reverses_id:
        return None
    if reversal := Receipt.objects.filter(reverses=draft.reverses_id).first():
        raise Refused(f"That has already been reversed, by receipt {reversal.number}.")
    return Receipt.objects.get(pk=draft.reverses_id)


def _request_for(draft: Receipt, key: str) -> Approval:
    """Refuses now what could not be posted now, so that nobody is asked in vain."""
    original = _reversed_by(draft)
    approval = Approval(key=key, reason=draft.reason, **_terms(draft))
    if draft.player_id:
        if draft.kind == Kind.WRITE_OFF and draft.chips > (owed := accounts.owed(draft.player_id)):
            raise Refused(f"This player owes only {receipts.in_words(owed)}.")
        lock(accounts.wallet(draft.player_id))
        receipts.check_may_receive(draft)
    elif original:
        approval.shift, approval.cash = original.shift, -original.money
    return approval


def _terms(source: Receipt | Approval) -> dict[str, object]:
    return {name: getattr(source, name) for name in TERMS}
