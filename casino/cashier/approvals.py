"""Approving, declining and withdrawing a request that waits for a second person."""

from casino.cashier.models import Approval, Fill, Receipt
from casino.cashier.money import ZERO
from casino.core.errors import NotAllowed, Refused
from casino.players.access import require
from casino.players.actors import Authorized
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from .services import adjustments, approval_requests, markers, receipts, shifts
from .services.checks import clean_text

Status = Approval.Status


def approve(*, approval_id: int, actor: Player) -> Receipt | Fill | Approval:
    """Returns what it posted. A credit limit posts nothing, and returns its request."""
    require(actor, Can.APPROVE)
    with receipts.cage_lock():
        approval = Approval.objects.get(pk=approval_id)
        if objection := objection_to(approval, actor):
            raise Refused(objection)
        if _decided(approval, Status.APPROVED, actor):
            return (approval.receipt or approval.fill or approval).as_repeat()
        approval_requests.end(approval, Status.APPROVED, actor)  # first, to free what was held for it
        requester = Authorized(person_id=approval.requester_id, api_key_id=approval.api_key_id)
        if approval.kind == Approval.CREDIT_LIMIT:
            markers.store_limit(player=approval.player, chips=approval.chips, actor=requester)
            return approval
        posted: Receipt | Fill
        if approval.shift and approval.kind in Fill.Kind.values:
            fill = Fill(key=approval.key, shift=approval.shift, kind=approval.kind, amount=approval.cash or ZERO)
            posted = approval.fill = shifts.post_fill(fill, actor=requester, why=approval.reason, approval=approval)
        else:
            posted = approval.receipt = adjustments.post_approved(approval, approver=actor, requester=requester)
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
            approval_requests.end(approval, Status.DECLINED, actor)
    return undecided


def withdraw(*, approval_id: int, actor: Player) -> bool:
    with receipts.cage_lock():
        approval = Approval.objects.get(pk=approval_id)
        if approval.requester_id != actor.pk:
            raise NotAllowed("That is not your request.")
        if undecided := not _decided(approval, Status.WITHDRAWN, actor):
            approval_requests.end(approval, Status.WITHDRAWN, actor)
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


def _decided(approval: Approval, status: Status, actor: Player) -> bool:
    """Whether this person has already done this. Refuses if anything else has ended the request."""
    if approval.status != Status.PENDING and (approval.status, approval.decider_id) != (status, actor.pk):
        raise Refused(f"That request has already been {approval.status}.")
    return approval.status != Status.PENDING
