"""A shift opens with a float, and closes when two people's blind counts of its drawer agree."""

from decimal import Decimal

from django.db.models import Sum

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.cashier import selectors
from casino.cashier.models import Approval, Fill, Receipt, Shift, Tender
from casino.cashier.money import ZERO, check_cash
from casino.clock import room_time
from casino.core import formats
from casino.core.errors import Refused
from casino.ledger import accounts
from casino.ledger.models import Account, Entry
from casino.notifications import outbox
from casino.notifications.push.models import Topic
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.models import Player
from casino.players.roles import Can
from casino.players.selectors import staff_who
from casino.room.models import Room

from . import receipts

COUNTERS = (Can.SELL_AND_REDEEM, Can.APPROVE)  # either lets a person count a drawer
ACTIONS: dict[str, Action] = {
    Fill.Kind.FILL: Action.SHIFT_CASH_ADDED,
    Fill.Kind.RETURN: Action.SHIFT_CASH_RETURNED,
    Fill.Kind.FLOAT: Action.SHIFT_FLOAT_CORRECTED,
}


def open_shift(*, actor: Player, opening_float: Decimal, key: str) -> Shift:
    require(actor, Can.SELL_AND_REDEEM)
    check_cash(opening_float)
    with receipts.cage_lock():
        if shift := Shift.objects.filter(key=key).first():
            if (shift.cashier_id, shift.opening_float) != (actor.pk, opening_float):
                raise Refused("That request has already opened a shift with a different float.")
            return shift.as_repeat()
        if selectors.open_shift_of(actor.pk):
            raise Refused("You already have an open shift.")
        shift = Shift.objects.create(key=key, cashier=actor, opening_float=opening_float)
        log.record(actor=actor, action=Action.SHIFT_OPENED, target=shift, after={"float": opening_float})
        return shift


def fill(*, actor: Player, amount: Decimal, key: str) -> Fill:
    require(actor, Can.SELL_AND_REDEEM)
    check_cash(amount)
    if not amount:
        raise Refused("Type the amount of cash that you are adding.")
    with receipts.cage_lock():
        draft = Fill(key=key, shift=require_open_shift(actor.pk), amount=amount)
        return previous_fill(draft) or post_fill(draft, actor=actor)


def previous_fill(draft: Fill) -> Fill | None:
    """The fill that this request created, if it was made before."""
    first = Fill.objects.filter(key=draft.key).first()
    if first and (first.shift_id, first.kind, first.amount) != (draft.shift_id, draft.kind, draft.amount):
        raise Refused("That request was already used for a different amount.")
    return first.as_repeat() if first else None


def post_fill(fill: Fill, *, actor: Actor, why: str = "", approval: Approval | None = None) -> Fill:
    """The caller holds `cage_lock`."""
    shift, name = fill.shift, "float" if fill.kind == Fill.Kind.FLOAT else "money"
    before = {name: shift.corrected_float} if fill.kind == Fill.Kind.FLOAT else {}
    change = _change(shift, fill.kind, fill.amount)
    after = {name: fill.amount} | ({"request": approval.pk} if approval else {})
    action = ACTIONS[fill.kind]
    fill.log_entry = log.record(actor=actor, action=action, target=shift, before=before, after=after, why=why)
    fill.save()
    _check_covered(shift, change)
    return fill


def count(*, shift_id: int, actor: Player, amount: Decimal, round: int = 1) -> Shift:
    """The first count stops the shift's trade. `round` is the shift's, so that a stale form is not a recount."""
    require(actor, next(filter(actor.can, COUNTERS), COUNTERS[0]))
    check_cash(amount)
    with receipts.cage_lock():
        shift, room = Shift.objects.get(pk=shift_id), Room.current()
        counts = shift.counts.filter(round=round)
        is_current = shift.status != Shift.Status.CLOSED and round == shift.round
        if own := counts.filter(counter=actor).first():
            if own.amount != amount:
                raise Refused("You have already counted this drawer, and a count cannot be changed.")
            if room.two_person or not is_current:
                return shift.as_repeat()
        elif not is_current:
            raise Refused("Others have counted this drawer in the meantime.")
        else:
            shift.counts.create(round=round, counter=actor, amount=amount)
            log.record(actor=actor, action=Action.SHIFT_COUNTED, target=shift)  # no amount: the count is blind
        if selectors.waiting_on(shift).exists():
            raise Refused("Your count was not recorded, because a waiting request would change this drawer.")
        amounts = list(counts.values_list("amount", flat=True))
        if len(set(amounts)) > 1:
            shift.round += 1
            _call_counters(shift, actor, f"The counts of shift {shift.pk} differ. Its drawer needs counting again.")
        elif room.two_person and len(amounts) < 2:
            shift.status = Shift.Status.COUNTING
            _call_counters(shift, actor, f"The drawer of shift {shift.pk} needs a second count.")
        else:
            _close(shift, actor, amount, room)
        shift.save()
        return shift


def may_count(person: Player) -> bool:
    return any(map(person.can, COUNTERS))


def shift_for(actor: Actor, room: Room) -> Shift | None:
    """The drawer that this actor's money goes through. A program has none, and a club's host needs none."""
    if not isinstance(actor, Player):
        return None
    return selectors.open_shift_of(actor.pk) if room.is_club else require_open_shift(actor.pk)


def require_open_shift(cashier_id: int | None) -> Shift:
    if shift := selectors.open_shift_of(cashier_id):
        return shift
    raise Refused("Open a shift first.")


def expected_cash(shift: Shift) -> Decimal:
    takings: Decimal | None = shift.receipts.filter(tender=Tender.CASH).aggregate(total=Sum("money"))["total"]
    safe = total_of(shift, Fill.Kind.FILL) - total_of(shift, Fill.Kind.RETURN)
    return shift.corrected_float + safe + (takings or ZERO)


def total_of(shift: Shift, kind: Fill.Kind) -> Decimal:
    return sum(shift.fills.filter(kind=kind).values_list("amount", flat=True), ZERO)


def check_paid_from_drawer(receipt: Receipt) -> None:
    """For a receipt that has just been issued, in its transaction."""
    if receipt.shift and receipt.tender == Tender.CASH:
        _check_covered(receipt.shift, receipt.money)


def check_held_in_drawer(approval: Approval) -> None:
    """For a request that has just been made, in its transaction."""
    shift = approval.shift or (approval.reverses.shift if approval.reverses else None)
    if shift and shift.status != Shift.Status.CLOSED and selectors.waiting_on(shift).contains(approval):
        _check_covered(shift, _change_if_approved(shift, approval))


def _check_covered(shift: Shift, change: Decimal) -> None:
    """Refuses a change that has left a drawer with less than its waiting requests would take. It names no total."""
    if change >= 0:
        return
    held = -sum(min(_change_if_approved(shift, each), ZERO) for each in selectors.waiting_on(shift))
    if expected_cash(shift) < held:
        besides = ", counting what waiting requests would take" if held else ""
        due = formats.money(-change, Room.current().currency)
        raise Refused(f"The drawer of shift {shift.pk} does not hold {due}{besides}. Add cash from the safe first.")


def _change_if_approved(shift: Shift, approval: Approval) -> Decimal:
    return -approval.reverses.money if approval.reverses else _change(shift, approval.kind, approval.cash or ZERO)


def _change(shift: Shift, kind: str, amount: Decimal) -> Decimal:
    """What a fill of this kind would do to the drawer's cash."""
    if kind == Fill.Kind.FLOAT:
        return amount - shift.corrected_float
    return -amount if kind == Fill.Kind.RETURN else amount


def _call_counters(shift: Shift, actor: Player, text: str) -> None:
    key = f"count:{shift.pk}:{shift.round}:{shift.counts.count()}"
    others = staff_who(*COUNTERS, besides=[actor.pk])
    outbox.notify_all(others, text, shift.get_absolute_url(), key=key, mail=False, push=Topic.REQUEST)


def _close(shift: Shift, actor: Player, counted: Decimal, room: Room) -> None:
    shift.status, shift.closed_at, shift.two_person = Shift.Status.CLOSED, room_time.now(), room.two_person
    shift.expected, shift.counted = expected_cash(shift), counted
    facts = {"expected": shift.expected, "counted": counted}
    log.record(actor=actor, action=Action.SHIFT_CLOSED, target=shift, after=facts)
    if over := shift.over_short:
        chips = int(over / room.chip_value)
        legs = receipts.legs_between(accounts.house(Account.Kind.OVER_SHORT), accounts.cage(), chips)
        draft = Receipt(kind=Entry.Kind.OVER_SHORT, chips=chips, money=over, shift=shift)
        receipts.issue(draft, key=receipts.entry_key(draft.kind, f"shift:{shift.pk}"), legs=legs, actor=actor)
