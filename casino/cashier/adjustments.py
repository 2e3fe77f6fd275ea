"""Promotions, adjustments and reversals. Each needs a reason and, above the room's threshold, a second person.

Each returns its receipt, or the approval that it waits for.
"""

from datetime import timedelta

from django.db.models import Q, Sum
from django.urls import reverse as address
from django.utils import timezone

from casino.ledger import accounts
from casino.ledger.models import Account, Entry
from casino.ledger.services import check_amount
from casino.players.access import require
from casino.players.models import Player
from casino.players.roles import Can
from casino.players.selectors import staff_who
from casino.room import log, outbox
from casino.room.actors import SYSTEM, Actor, Authorized
from casino.room.errors import NotAllowed, Refused
from casino.room.models import Room
from casino.room.privacy import mention

from . import receipts, selectors
from .clerks import require_cashier, typed
from .models import Approval, Receipt, Shift

Kind = Entry.Kind
Status = Approval.Status

COUNTED_TOGETHER = timedelta(hours=24)
CLERKS_THRESHOLDS = 10  # what one clerk may move alone in that time, over all wallets

# What can be reversed, and the house's account on the other side of it.
HOUSE: dict[str, Account.Kind] = {
    Kind.SALE: Account.Kind.CAGE,
    Kind.REDEMPTION: Account.Kind.CAGE,
    Kind.PROMOTION: Account.Kind.PROMOTIONS,
    Kind.ADJUSTMENT: Account.Kind.ADJUSTMENTS,
}


def promote(*, player: Player, amount: int, reason: str, key: str, cashier: Actor) -> Receipt | Approval:
    check_amount(amount)
    return _submit(Receipt(kind=Kind.PROMOTION, player=player, chips=amount, reason=reason), key, cashier)


def adjust(*, player: Player, amount: int, reason: str, key: str, cashier: Actor) -> Receipt | Approval:
    """A negative amount takes chips away."""
    check_amount(abs(amount))
    return _submit(Receipt(kind=Kind.ADJUSTMENT, player=player, chips=amount, reason=reason), key, cashier)


def reverse(*, receipt: Receipt, reason: str, key: str, cashier: Actor) -> Receipt | Approval:
    if receipt.kind not in HOUSE:
        raise Refused("Only a sale, redemption, promotion or adjustment can be reversed.")
    draft = Receipt(kind=Kind.REVERSAL, player=receipt.player, chips=-receipt.chips, reason=reason)
    draft.reverses_id, draft.tender = receipt.number, receipt.tender
    return _submit(draft, key, cashier)


def approve(*, approval_id: int, approver: Player) -> Receipt:
    require(approver, Can.APPROVE)
    with receipts.cage_lock():
        approval = Approval.objects.get(pk=approval_id)
        if objection := objection_to(approval, approver):
            raise Refused(objection)
        if _decided(approval, Status.APPROVED, approver) and approval.receipt:
            return approval.receipt
        draft = Receipt(kind=approval.kind, player=approval.player, chips=approval.chips, reason=approval.reason)
        draft.approver, draft.reverses_id = approver, approval.reverses_id
        actor = Authorized(person_id=approval.requester_id, api_key_id=approval.api_key_id)
        approval.receipt = _post(draft, approval.key.removeprefix(f"{approval.kind}:"), actor)
        _decide(approval, Status.APPROVED, approver)
        return draft


def decline(*, approval_id: int, approver: Player, reason: str) -> None:
    require(approver, Can.APPROVE)
    with receipts.cage_lock():
        approval = Approval.objects.get(pk=approval_id)
        if objection := objection_to(approval, approver):
            raise Refused(objection)
        if not _decided(approval, Status.DECLINED, approver):
            approval.answer = typed(reason, needed="Give a reason for declining.")
            _decide(approval, Status.DECLINED, approver)


def withdraw(*, approval_id: int, requester: Player) -> None:
    with receipts.cage_lock():
        approval = Approval.objects.get(pk=approval_id)
        if approval.requester_id != requester.pk:
            raise NotAllowed("That is not your request.")
        if not _decided(approval, Status.WITHDRAWN, requester):
            _decide(approval, Status.WITHDRAWN, requester)


def objection_to(approval: Approval, approver: Player) -> str:
    """Why this person cannot be the second one. Empty if they can."""
    if approver.pk not in (approval.requester_id, approval.player_id) or not Room.current().two_person:
        return ""
    return f"Somebody else must decide on your own {'wallet' if approver.pk == approval.player_id else 'request'}."


def _submit(draft: Receipt, key: str, actor: Actor) -> Receipt | Approval:
    require_cashier(actor, Can.ADJUST, draft.player_id)
    draft.reason = typed(draft.reason, needed="Give a reason.")
    with receipts.cage_lock():
        if receipt := receipts.earlier(key, draft):
            return receipt
        if approval := Approval.objects.filter(key=receipts.entry_key(draft.kind, key)).first():
            receipts.require_same(approval, draft, "player_id", "chips", "reverses_id")
            return approval
        if draft.reverses_id and selectors.pending_approvals().filter(reverses=draft.reverses_id).exists():
            raise Refused("A reversal of this receipt is already waiting for approval.")
        if actor != SYSTEM and _needs_approval(draft, actor):
            return _ask(draft, key, actor)
        return _post(draft, key, actor)


def _needs_approval(draft: Receipt, actor: Actor) -> bool:
    """It counts with all that has lately gone the same way on one person's word, so that splitting gains nothing."""
    room = Room.current()
    unapproved = Receipt.objects.filter(
        Q(chips__gt=0) if draft.chips > 0 else Q(chips__lt=0),
        kind__in=[Kind.PROMOTION, Kind.ADJUSTMENT, Kind.REVERSAL],
        at__gt=timezone.now() - COUNTED_TOGETHER,
        approver=None,
    ).exclude(cashier=None, api_key_id=None)
    by_clerk = Q(cashier=actor.person_id) if actor.person_id else Q(api_key_id=actor.api_key_id)
    limits = [(Q(player=draft.player_id), 1), (by_clerk, CLERKS_THRESHOLDS)]
    return room.two_person and any(
        abs(unapproved.filter(whose).aggregate(chips=Sum("chips", default=0))["chips"] + draft.chips)
        > thresholds * room.approval_threshold
        for whose, thresholds in limits
    )


def _post(draft: Receipt, key: str, actor: Actor) -> Receipt:
    """A reversal corrects the drawer of the mistake, unless that drawer has been counted and closed."""
    if original := _reversed_by(draft):
        draft.tender = original.tender
        draft.shift = Shift.objects.filter(pk=original.shift_id or 0).exclude(status=Shift.Status.CLOSED).first()
    house = accounts.house(HOUSE[(original or draft).kind])
    legs = receipts.between(accounts.wallet(draft.player_id or 0), house, draft.chips)
    return receipts.issue(draft, key=key, legs=legs, actor=actor)


def _reversed_by(draft: Receipt) -> Receipt | None:
    if not draft.reverses_id:
        return None
    if reversal := Receipt.objects.filter(reverses=draft.reverses_id).first():
        raise Refused(f"That has already been reversed, by receipt {reversal.number}.")
    return Receipt.objects.get(pk=draft.reverses_id)


def _ask(draft: Receipt, key: str, actor: Actor) -> Approval:
    """Refuses now what could not be posted now, so that nobody is asked in vain."""
    _reversed_by(draft)
    player = Player.objects.get(pk=draft.player_id or 0)
    if draft.chips > 0:
        receipts.check_may_receive(player, draft.kind)
    elif (held := accounts.wallet_balance(player.pk)) < -draft.chips:
        raise Refused(f"Not enough chips: that takes {-draft.chips:,}, and there are {held:,}.")
    approval = Approval.objects.create(
        key=receipts.entry_key(draft.kind, key),
        kind=draft.kind,
        player=player,
        chips=draft.chips,
        reason=draft.reason,
        reverses_id=draft.reverses_id,
        requester_id=actor.person_id,
        api_key_id=actor.api_key_id,
    )
    _log(approval, "Asked for approval", actor, approval.reason)
    approvers = staff_who(Can.APPROVE, besides=[actor.person_id, player.pk])
    text = f"{_describe(approval)} needs your approval."
    outbox.notify_all(approvers, text, address("approvals"), key=f"approval:{approval.pk}")
    return approval


def _decided(approval: Approval, status: Status, person: Player) -> bool:
    """Whether this person has already done this. Refuses if anything else has ended the request."""
    if approval.status != Status.PENDING and (approval.status, approval.decider_id) != (status, person.pk):
        raise Refused(f"That request has already been {approval.status}.")
    return approval.status != Status.PENDING


def _decide(approval: Approval, status: Status, person: Player) -> None:
    approval.status, approval.decider, approval.decided_at = status, person, timezone.now()
    approval.save()
    verb = "Withdrew" if status == Status.WITHDRAWN else status.label
    _log(approval, f"{verb} a request", person, approval.answer)
    if approval.requester_id and approval.requester_id != person.pk:
        text = f"{_describe(approval)} was {status}."
        outbox.notify(approval.requester_id, text, address("approvals"), key=f"decided:{approval.pk}", mail=False)


def _describe(approval: Approval) -> str:
    return f"The {approval.kind} of {receipts.in_words(abs(approval.chips))} for {mention(approval.player_id)}"


def _log(approval: Approval, action: str, actor: Actor, why: str) -> None:
    facts = {"kind": approval.kind, "chips": approval.chips, "status": approval.status}
    if approval.api_key_id:
        facts["api_key"] = approval.api_key_id
    log.record(actor=actor, action=action, target=approval, player_id=approval.player_id, after=facts, why=why)
