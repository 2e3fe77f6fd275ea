from decimal import Decimal
from uuid import uuid4

from casino.cashier import approvals, credit
from casino.cashier.batches.models import Batch
from casino.cashier.chip_requests import services as chip_requests
from casino.cashier.chip_requests.buy_ins import BuyIn
from casino.cashier.services import adjustments, cash_outs, drawer_changes, sales, shifts
from casino.cashier.settling import services as settling
from casino.clock import room_time
from casino.ledger import accounts
from casino.ledger.accounts import wallet_balance
from casino.players.actors import SYSTEM
from tables.tournaments.books.offers import Offer
from tests.support.factories import make_player, make_staff


def key():
    return uuid4().hex


def at_work(role="cashier", cash="500", name=None):
    """A member of staff with an open shift, as `.shift`."""
    cashier = make_staff(role, name)
    cashier.shift = shifts.open_shift(actor=cashier, opening_float=Decimal(cash), key=key())
    return cashier


def sell(cashier, player, amount, tender="cash", **more):
    return sales.sell_chips(player=player, amount=amount, actor=cashier, tender=tender, **{"key": key()} | more)


def redeem(cashier, player, amount, tender="cash", **more):
    return sales.redeem_chips(player=player, amount=amount, actor=cashier, tender=tender, **{"key": key()} | more)


def adjust(cashier, player, amount, reason="A misdeal", **more):
    return adjustments.adjust(player=player, amount=amount, reason=reason, actor=cashier, **{"key": key()} | more)


def reverse(cashier, receipt, **more):
    return adjustments.reverse(receipt=receipt, reason="A slip", actor=cashier, **{"key": key()} | more)


def set_limit(manager, player, chips, **more):
    return credit.set_limit(player=player, chips=chips, actor=manager, **{"key": key()} | more)


def draw(player, amount, **more):
    return credit.draw(player=player, amount=amount, **{"key": key()} | more)


def ask(player, table, amount=400, seat=1, by=chip_requests.ask, **more):
    """For what the wallet lacks. With no seat, it is for a top-up."""
    buy_in, chips = BuyIn(amount, table.terms, table.pk, seat), amount - wallet_balance(player.pk)
    return by(player=player, buy_in=buy_in, **{"key": key(), "chips": chips} | more)


def ask_for_entry(player, tournament, purchase="entry", by=chip_requests.ask, **more):
    offer = Offer.of(tournament, purchase)
    buy_in = BuyIn(offer.cost, offer.terms, tournament_id=tournament.pk, purchase=purchase)
    return by(player=player, chips=offer.cost, buy_in=buy_in, **{"key": key()} | more)


def settle(host, method="room", **more):
    return settling.settle(method=method, actor=host, **{"key": key(), "cut_off": room_time.now()} | more)


def count(shift, counter, amount, round=1):
    return shifts.count(shift_id=shift.pk, actor=counter, amount=Decimal(amount), round=round)


def unfinished_batch(cashier, player):
    batch = Batch.objects.create(key=key(), cashier=cashier, chips=5, tender="cash")
    batch.shares.create(player=player)
    return batch


def busy_cage(text):
    """One of everything that has a page, by the name of its id in a route."""
    cashier, player = at_work(), make_player(chips=5)
    return {
        "settlement_id": settle(SYSTEM).pk,
        "batch_id": unfinished_batch(cashier, player).pk,
        "shift_id": cashier.shift.pk,
        "number": sell(cashier, player, 100, reference=text).number,
        "approval_id": adjust(cashier, player, 5000, reason=text).pk,
        "cash_out_id": cash_outs.request(player=player, amount=10, key=key()).pk,
    }


def approve(approval, approver):
    return approvals.approve(approval_id=approval.pk, actor=approver)


def return_cash(cashier, amount, **more):
    terms = {"shift_id": cashier.shift.pk, "reason": "Too much cash", "key": key()} | more
    return drawer_changes.return_cash(amount=Decimal(amount), actor=cashier, **terms)


def correct_float(cashier, amount, **more):
    terms = {"shift_id": cashier.shift.pk, "reason": "An extra zero", "key": key()} | more
    return drawer_changes.correct_float(amount=Decimal(amount), actor=cashier, **terms)


def stands(player):
    return accounts.wallet_balance(player.pk), accounts.owed(player.pk)
