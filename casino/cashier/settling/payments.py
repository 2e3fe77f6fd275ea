"""Marking a settlement's payment made. The room moves no money: this records that somebody did."""

from decimal import Decimal

from django.urls import reverse

from casino.cashier.models import Receipt
from casino.cashier.selectors import credit_of
from casino.cashier.services import markers, receipts, sales, shifts
from casino.cashier.services.checks import require_cashier
from casino.core.errors import NotAllowed, Refused
from casino.core.shown_terms import Terms, require_unchanged
from casino.ledger import accounts
from casino.ledger.models import Entry
from casino.ledger.services import Leg
from casino.notifications import events, outbox
from casino.players.actors import Actor
from casino.players.mentions import mention
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from .models import Due, Payment
from .services import require_latest


def mark_paid(
    *, due_id: int, money: Decimal, key: str, actor: Actor, tender: str = "", shown: Terms | None = None
) -> Receipt:
    """By staff. Money to or from the room needs a tender, and goes through their drawer."""
    with receipts.cage_lock():
        due, room = Due.objects.with_paid().get(pk=due_id), Room.current()
        for party in (due.payer_id, due.payee_id):
            require_cashier(actor, Can.SELL_AND_REDEEM, party)
        if not staff_may_mark(due, room):
            raise Refused("Under the two-person rules, only its payee can mark a payment between players.")
        return _pay(due, money, tender, key, actor, shown, room, by_staff=True)


def mark_received(
    *, due_id: int, money: Decimal, key: str, player: Player, tender: str = "", shown: Terms | None = None
) -> Receipt:
    """By the payee."""
    with receipts.cage_lock():
        if not (due := Due.objects.with_paid().filter(pk=due_id, payee=player).first()):
            raise NotAllowed("That payment is not to you.")
        if not payee_may_mark(due, room := Room.current()):
            raise Refused("The cashier records what the room pays you.")
        return _pay(due, money, tender, f"{player.pk}:{key}", player, shown, room, by_staff=False)


def staff_may_mark(due: Due, room: Room) -> bool:
    """No drawer shows a payment between players, so one member of staff could move chips with it unchecked."""
    return due.with_room or not room.two_person


def payee_may_mark(due: Due, room: Room) -> bool:
    """A staffed room's money leaves through a drawer."""
    return not due.with_room or room.is_club


def terms(due: Due) -> Terms:
    """So that the payee and the host cannot both mark the same part."""
    return {"paid": due.paid}


def _pay(
    due: Due, money: Decimal, tender: str, key: str, actor: Actor, shown: Terms | None, room: Room, *, by_staff: bool
) -> Receipt:
    chips = _chips_for(money, room)
    draft = Receipt(kind=Entry.Kind.SETTLEMENT, player_id=due.payee_id or due.payer_id)
    draft.chips, draft.tender = -chips if due.payee_id else chips, tender if due.with_room else ""
    key = receipts.entry_key(draft.kind, f"{due.pk}:{key}")
    if receipt := receipts.previous_receipt(key, draft):
        return receipt
    require_latest(due.settlement_id)
    left = f"{room.worth(due.left)} of this payment is left." if due.left else "This has been paid in full."
    require_unchanged(shown, terms(due), left)
    if chips > due.left:
        raise Refused(f"That is too much. {left}")
    if due.with_room:
        sales.check_tender(tender)
        draft.shift = shifts.shift_for(actor, room) if by_staff else None
    legs = _from_payee(due, chips, actor, room, by_staff) + _to_payer(due, chips)
    receipt = receipts.issue(draft, key=key, legs=[leg for leg in legs if leg.amount], actor=actor, by_staff=by_staff)
    shifts.check_paid_from_drawer(receipt)
    Payment.objects.create(due=due, receipt=receipt, chips=chips)
    _announce(due, receipt, actor, room)
    return receipt


def _chips_for(money: Decimal, room: Room) -> int:
    chips, part = divmod(money, room.chip_value)
    if part or chips < 1:
        near = " or ".join(room.worth(each) for each in (int(chips), int(chips) + 1) if each > 0)
        raise Refused(f"A payment must be worth a whole number of chips{f', such as {near}' if near else ''}.")
    return int(chips)


def _from_payee(due: Due, chips: int, actor: Actor, room: Room, by_staff: bool) -> list[Leg]:
    """The payee gives up the chips that they were paid for. Any that they have since played go on their marker."""
    if not (payee := due.payee):
        return [Leg(accounts.cage().pk, -chips)]
    free, credit = accounts.wallet_balance(payee.pk), credit_of(payee.pk)
    may_owe = room.is_club or not due.with_room  # a staffed room pays nobody who owes it
    most = free + credit.left if may_owe else max(free - credit.owed, 0)
    if chips > most and not (may_owe and by_staff and markers.may_pass_limit(actor)):
        who, remedy = (f"{payee} has", "settle up again") if by_staff else ("You have", "ask the host")
        raise Refused(
            f"{who} played or cashed out chips since the cut-off, so only {room.worth(most)} can be marked now. "
            f"If those chips are on a table, wait for them. Otherwise {remedy}."
        )
    legs = [Leg(accounts.wallet(payee.pk).pk, -min(chips, free))]
    return [*legs, Leg(accounts.marker(payee.pk).pk, free - chips)] if chips > free else legs


def _to_payer(due: Due, chips: int) -> list[Leg]:
    """The payer's marker is paid down. If they have since paid it some other way, the rest goes to their wallet."""
    if not due.payer_id:
        return [Leg(accounts.cage().pk, chips)]
    owed = min(chips, accounts.owed(due.payer_id))
    return [Leg(accounts.marker(due.payer_id).pk, owed), Leg(accounts.wallet(due.payer_id).pk, chips - owed)]


def _announce(due: Due, receipt: Receipt, actor: Actor, room: Room) -> None:
    chips = abs(receipt.chips)
    facts = {"settlement": due.settlement_id, "payment": due.pk, "payer": due.payer_id, "payee": due.payee_id}
    facts |= {"amount": chips, "left": due.left - chips, "receipt": receipt.number}
    events.emit(events.Kind.SETTLEMENT_PAYMENT, **facts, money=room.money(chips))
    payer, payee = (mention(pk) if pk else "the room" for pk in (due.payer_id, due.payee_id))
    text = (
        f"A payment of {room.formats.money(room.money(chips), room.currency)} "
        f"from {payer} to {payee} was marked as made."
    )
    told = [pk for pk in (due.payer_id, due.payee_id) if pk and pk != actor.person_id]
    outbox.notify_all(told, text, reverse("own_settlement"), key=f"receipt:{receipt.number}")
