"""A player's request to be paid holds its chips until it is paid, declined or withdrawn."""

from casino.cashier.models import CashOut, Receipt, Tender
from casino.core.errors import NotAllowed, Refused
from casino.ledger import accounts
from casino.ledger.models import Entry
from casino.ledger.services import check_amount
from casino.notifications import outbox
from casino.notifications.push.models import Topic
from casino.players.actors import Actor
from casino.players.mentions import mention
from casino.players.models import Player
from casino.players.roles import Can
from casino.players.selectors import staff_who
from casino.room.readers import in_room_formats

from . import markers, receipts, sales
from .checks import clean_text, require_cashier

MAX_PENDING = 5
Status = CashOut.Status


def request(*, player: Player, amount: int, key: str, tender: str = Tender.CASH) -> CashOut | Receipt:
    """Markers are paid first, at once. If they take it all there is no request, and their receipt is returned."""
    check_amount(amount)
    sales.check_tender(tender)
    draft = Receipt(kind=Entry.Kind.HOLD, player=player, chips=-amount)
    key = receipts.entry_key(draft.kind, f"{player.pk}:{key}")
    with receipts.cage_lock():
        if receipt := markers.previous_cash_out(key, draft):
            return (CashOut.objects.filter(hold=receipt).first() or receipt).as_repeat()
        if player.cash_outs.filter(status=Status.PENDING).count() >= MAX_PENDING:
            raise Refused(f"You already have {MAX_PENDING} requests waiting. Withdraw one, or wait for the cashier.")
        if accounts.owed(player.pk):
            repaid = markers.pay_first(player=player, amount=amount, key=key, actor=player, by_staff=False)
            amount += repaid.chips
            draft.chips = -amount
            if not amount:
                return repaid
        legs = receipts.legs_between(accounts.wallet(player.pk), accounts.hold(player.pk), -amount)
        receipts.issue(draft, key=key, legs=legs, actor=player, by_staff=False)
        cash_out = CashOut.objects.create(player=player, chips=amount, tender=tender, hold=draft)
        cashiers = staff_who(Can.SELL_AND_REDEEM, besides=[player.pk])
        with in_room_formats():
            text = f"{mention(player.pk)} asks to cash out {receipts.in_words(amount)}."
        link, key = cash_out.get_absolute_url(), f"cash-out:{cash_out.pk}"
        outbox.notify_all(cashiers, text, link, key=key, mail=False, push=Topic.REQUEST)
        return cash_out


def pay(*, cash_out_id: int, actor: Actor, tender: str, reference: str = "") -> Receipt:
    with receipts.cage_lock():
        cash_out = CashOut.objects.get(pk=cash_out_id)
        require_cashier(actor, Can.SELL_AND_REDEEM, cash_out.player_id)
        if receipt := _ended(cash_out, Status.PAID, actor):
            return receipt
        if owed := accounts.owed(cash_out.player_id):
            raise Refused(
                f"This player now owes {receipts.in_words(owed)} on a marker, which is paid first. "
                "Decline the request, and redeem the chips at their window."
            )
        draft = Receipt(kind=Entry.Kind.REDEMPTION, player=cash_out.player, chips=-cash_out.chips, tender=tender)
        draft.reference = reference
        receipt = sales.exchange(draft, accounts.hold(cash_out.player_id), key=_key(cash_out), actor=actor)
        return _end(cash_out, Status.PAID, receipt)


def decline(*, cash_out_id: int, actor: Actor, reason: str) -> Receipt:
    with receipts.cage_lock():
        cash_out = CashOut.objects.get(pk=cash_out_id)
        require_cashier(actor, Can.SELL_AND_REDEEM, cash_out.player_id)
        reason = clean_text(reason, needed="Give a reason for declining.")
        return _release(cash_out, Status.DECLINED, actor, reason)


def withdraw(*, cash_out_id: int, player: Player) -> Receipt:
    with receipts.cage_lock():
        if not (cash_out := player.cash_outs.filter(pk=cash_out_id).first()):
            raise NotAllowed("That is not your request.")
        return _release(cash_out, Status.WITHDRAWN, player)


def _release(cash_out: CashOut, status: Status, actor: Actor, reason: str = "") -> Receipt:
    if receipt := _ended(cash_out, status, actor):
        return receipt
    draft = Receipt(kind=Entry.Kind.RELEASE, player=cash_out.player, chips=cash_out.chips)
    draft.reason, key = reason, receipts.entry_key(draft.kind, _key(cash_out))
    legs = receipts.legs_between(accounts.wallet(cash_out.player_id), accounts.hold(cash_out.player_id), cash_out.chips)
    receipts.issue(draft, key=key, legs=legs, actor=actor, by_staff=status == Status.DECLINED)
    return _end(cash_out, status, draft)


def _ended(cash_out: CashOut, status: Status, actor: Actor) -> Receipt | None:
    """The receipt of a request that has ended, for a repeat. A second cashier is refused, so nobody pays twice."""
    if not (receipt := cash_out.outcome):
        return None
    if cash_out.status == Status.REVERSED:
        raise Refused("That request's payment was reversed, and its chips went back to the wallet.")
    if (cash_out.status, receipt.entry.actor_id) != (status, actor.person_id):
        raise Refused(f"That request has already been {cash_out.status}.")
    return receipt.as_repeat()


def _end(cash_out: CashOut, status: Status, receipt: Receipt) -> Receipt:
    if receipt.is_repeat:
        raise Refused("That request's key was already used.")
    cash_out.status, cash_out.outcome = status, receipt
    cash_out.save()
    return receipt


def _key(cash_out: CashOut) -> str:
    return f"request:{cash_out.pk}"
