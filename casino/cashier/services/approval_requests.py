"""Starting and ending a request for a second person, with its holds, notices and log entries."""

from django.urls import reverse as address

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.cashier import selectors
from casino.cashier.models import Approval
from casino.clock import room_time
from casino.ledger import accounts
from casino.ledger.models import Entry
from casino.ledger.services import hold, release
from casino.notifications import outbox
from casino.notifications.push.models import Topic
from casino.players.actors import Actor
from casino.players.mentions import mention
from casino.players.models import Player
from casino.players.roles import Can
from casino.players.selectors import staff_who
from casino.room.readers import in_room_formats

from . import receipts, shifts

Kind = Entry.Kind
Status = Approval.Status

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


def end(approval: Approval, status: Status, actor: Player) -> None:
    """Saves the decision, frees what was held, and tells those who were waiting for it."""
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
