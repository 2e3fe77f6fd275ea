"""Promotions, compensation, adjustments, write-offs and reversals. Each needs a reason, and may need a second person.

Each returns its receipt, or the approval that it waits for. Chips and cash that a waiting request would take are held.
"""

from datetime import timedelta

from django.db.models import Q, Sum
from django.urls import reverse as address

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.cashier import selectors
from casino.cashier.models import Approval, CashOut, Fill, Receipt, Shift
from casino.cashier.money import ZERO
from casino.clock import room_time
from casino.core import formats
from casino.core.errors import NotAllowed, Refused
from casino.ledger import accounts
from casino.ledger.models import Account, Entry, Line
from casino.ledger.services import Leg, check_amount, hold, lock, release
from casino.notifications import outbox
from casino.notifications.push.models import Topic
from casino.players.access import require
from casino.players.actors import SYSTEM, Actor, Authorized
from casino.players.mentions import mention
from casino.players.models import Player
from casino.players.roles import Can
from casino.players.selectors import staff_who
from casino.room.models import Room
from casino.room.readers import in_room_formats
from tables.models import Table
from tables.seats.settlement import hand_key

from . import markers, receipts, shifts
from .checks import clean_text, require_cashier

Kind = Entry.Kind
Status = Approval.Status

COUNTED_TOGETHER = timedelta(hours=24)
THRESHOLDS_PER_ACTOR = 10  # what one person or API key may move alone in that time, over all wallets

HOUSE: dict[str, Account.Kind] = {  # the account that pays
    Kind.PROMOTION: Account.Kind.PROMOTIONS,
    Kind.COMPENSATION: Account.Kind.COMPENSATION,
    Kind.ADJUSTMENT: Account.Kind.ADJUSTMENTS,
    Kind.WRITE_OFF: Account.Kind.BAD_DEBTS,
}
REVERSIBLE = {*HOUSE, Kind.SALE, Kind.REDEMPTION, Kind.OVER_SHORT, Kind.MARKER, Kind.COLLECTION, Kind.SETTLEMENT}
ACTIONS: dict[str, Action] = {
    Status.PENDING: Action.APPROVAL_REQUESTED,
    Status.APPROVED: Action.APPROVAL_APPROVED,
    Status.DECLINED: Action.APPROVAL_DECLINED,
    Status.WITHDRAWN: Action.APPROVAL_WITHDRAWN,
}
# A ruling has promised the player something, so they hear how its request goes. Its receipt tells them of approval.
COMPENSATION_NOTICES: dict[str, str] = {
    Status.PENDING: "Compensation of {chips} for your dispute is waiting for approval. It is not yet in your wallet.",
    Status.DECLINED: "Compensation of {chips} for your dispute was not approved, and has not been paid.",
    Status.WITHDRAWN: "Compensation of {chips} for your dispute was withdrawn, and has not been paid.",
}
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


def approve(*, approval_id: int, actor: Player) -> Receipt | Fill | Approval:
    """Returns what it posted. A credit limit posts nothing, and returns its request."""
    require(actor, Can.APPROVE)
    with receipts.cage_lock():
        approval = Approval.objects.get(pk=approval_id)
        if objection := objection_to(approval, actor):
            raise Refused(objection)
        if _decided(approval, Status.APPROVED, actor):
            return (approval.receipt or approval.fill or approval).as_repeat()
        _decide(approval, Status.APPROVED, actor)  # first, to free what was held for it
        requester = Authorized(person_id=approval.requester_id, api_key_id=approval.api_key_id)
        if approval.kind == Approval.CREDIT_LIMIT:
            markers.store_limit(player=approval.player, chips=approval.chips, actor=requester)
            return approval
        posted: Receipt | Fill
        if approval.shift and approval.kind in Fill.Kind.values:
            fill = Fill(key=approval.key, shift=approval.shift, kind=approval.kind, amount=approval.cash or ZERO)
            posted = approval.fill = shifts.post_fill(fill, actor=requester, why=approval.reason, approval=approval)
        else:
            draft = Receipt(**_terms(approval), approver=actor)
            draft.reason = approval.reason
            posted = approval.receipt = _post(draft, approval.key, requester)
        approval.save()
        return posted


def decline(*, approval_id: int, actor: Player, reason: str) -> bool:
    require(actor, Can.APPROVE)
    with receipts.cage_lock():
        approval = Approval.objects.get(pk=approval_id)
        if objection := objection_to(approval, actor):
            raise Refused(objection)
        if undecided := not _decided(approval, Status.DECLINED, actor):
            approval.answer = clean_text(reason, needed="Give a reason for declining.")
            _decide(approval, Status.DECLINED, actor)
    return undecided


def withdraw(*, approval_id: int, actor: Player) -> bool:
    with receipts.cage_lock():
        approval = Approval.objects.get(pk=approval_id)
        if approval.requester_id != actor.pk:
            raise NotAllowed("That is not your request.")
        if undecided := not _decided(approval, Status.WITHDRAWN, actor):
            _decide(approval, Status.WITHDRAWN, actor)
    return undecided


def objection_to(approval: Approval, approver: Player) -> str:
    """Why this person cannot be the second one. Empty if they can."""
    interested = {
        approval.shift.cashier_id if approval.shift else None: "drawer",
        approval.requester_id: "request",
        approval.player_id: "wallet",
    }
    if approver.pk not in interested or (approver.can(Can.ADJUST) and not Room.current().two_person):
        return ""
    return f"Somebody else must decide on your own {interested[approver.pk]}."


def ask(approval: Approval, actor: Actor) -> Approval:
    """Saves a request, and holds the chips and cash that it would take. The caller holds `cage_lock`."""
    approval.requester_id, approval.api_key_id = actor.person_id, actor.api_key_id
    approval.save()
    if approval.player_id and selectors.holding_chips().contains(approval):
        hold(key=approval.key, wallet=accounts.wallet(approval.player_id), amount=-approval.chips)
    shifts.check_held_in_drawer(approval)
    _log(approval, actor, why=approval.reason)
    _tell_player(approval)
    interested = [actor.person_id, approval.shift.cashier_id if approval.shift else approval.player_id]
    approvers, text = staff_who(Can.APPROVE, besides=interested), f"{_describe(approval)} needs your approval."
    outbox.notify_all(approvers, text, address("approvals"), key=f"approval:{approval.pk}", push=Topic.REQUEST)
    return approval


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
            return ask(_request_for(draft, key), actor)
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


def _decided(approval: Approval, status: Status, actor: Player) -> bool:
    """Whether this person has already done this. Refuses if anything else has ended the request."""
    if approval.status != Status.PENDING and (approval.status, approval.decider_id) != (status, actor.pk):
        raise Refused(f"That request has already been {approval.status}.")
    return approval.status != Status.PENDING


def _decide(approval: Approval, status: Status, actor: Player) -> None:
    approval.status, approval.decider, approval.decided_at = status, actor, room_time.now()
    approval.save()
    release(key=approval.key)
    _log(approval, actor, why=approval.answer)
    _tell_player(approval)
    if approval.requester_id and approval.requester_id != actor.pk:
        text = f"{_describe(approval)} was {status}."
        outbox.notify(approval.requester_id, text, address("approvals"), key=f"decided:{approval.pk}", mail=False)


@in_room_formats()
def _tell_player(approval: Approval) -> None:
    if approval.kind == Kind.COMPENSATION and (notice := COMPENSATION_NOTICES.get(approval.status)):
        text, key = notice.format(chips=receipts.in_words(approval.chips)), f"{approval.status}:{approval.pk}"
        outbox.notify(approval.player_id or 0, text, approval.hand_url, key=f"compensation {key}")


@in_room_formats()
def _describe(approval: Approval) -> str:
    if approval.shift_id:
        what = "undoing of the over or short" if approval.reverses_id else approval.get_kind_display().lower()
        return f"The {what} for shift {approval.shift_id}"
    what = "write-off" if approval.kind == Kind.WRITE_OFF else approval.get_kind_display().lower()
    whom = mention(approval.player_id) if approval.player_id else "everyone"
    return f"The {what} of {receipts.in_words(abs(approval.chips))} for {whom}"


def _log(approval: Approval, actor: Actor, why: str) -> None:
    facts: dict[str, object] = {"kind": approval.kind, "status": approval.status}
    facts |= {"shift": approval.shift_id, "money": approval.cash} if approval.shift_id else {"chips": approval.chips}
    if approval.api_key_id:
        facts["api_key"] = approval.api_key_id
    action = ACTIONS[approval.status]
    log.record(actor=actor, action=action, target=approval, player_id=approval.player_id, after=facts, why=why)
