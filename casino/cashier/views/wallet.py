"""The player's own wallet."""

from functools import cache

from django.http import HttpResponse
from django.shortcuts import redirect, render

from casino.core import formats
from casino.core.db.prepared import Prepared
from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.ledger.accounts import wallet_balance
from casino.ledger.models import Account
from casino.ledger.selectors import statement
from casino.players.access import PlayerRequest
from casino.players.models import Player
from casino.room.models import Room
from tables.selectors import seats_of

from .. import credit, selectors
from ..models import CashOut, Receipt
from ..services import cash_outs, sales
from ..services.receipts import in_words
from ..settling.selectors import own_dues
from .form_handling import form_for, submitted
from .forms import CashOutForm, ChipsForm, MarkerForm, WithdrawalForm


def wallet(request: PlayerRequest) -> HttpResponse:
    form = form_for(request, CashOutForm)
    if asked := submitted(form, cash_outs.request, player=request.user):
        _report_cash_out(request, form.cleaned_data["amount"], asked)
        return redirect("wallet")
    drawing = form_for(request, MarkerForm, "draw")
    if receipt := submitted(drawing, credit.draw, player=request.user):
        done = f"You drew {in_words(receipt.chips)} on a marker."
        report(request, not receipt.is_repeat, done, "You had already drawn those chips.")
        return redirect("wallet")
    repaying = form_for(request, ChipsForm, "repay")
    if receipt := submitted(repaying, credit.repay, player=request.user):
        done = f"You paid {in_words(-receipt.chips)} off your marker."
        report(request, not receipt.is_repeat, done, "You had already made that payment.")
        return redirect("wallet")
    withdrawal = form_for(request, WithdrawalForm, "withdraw")
    if receipt := submitted(withdrawal, cash_outs.withdraw, player=request.user):
        done = "Your request is withdrawn, and its chips are back in your wallet."
        report(request, not receipt.is_repeat, done, "You had already withdrawn that request.")
        return redirect("wallet")
    receipts = selectors.latest_receipts().filter(player=request.user)[:5]
    context = {"form": form, "withdrawal": withdrawal, "receipts": receipts, "drawing": drawing, "repaying": repaying}
    dues = list(own_dues(request.user.pk))
    context |= {"dues": dues, "left_to_settle": sum(due.left for due in dues)}
    # These are read only for a player with credit.
    context |= {
        "available": cache(lambda: credit.available(request.user)),
        "terms": lambda: sales.terms(Room.current()),
    }
    return render(request, "cashier/wallet.html", context | holdings(request, request.user))


def _report_cash_out(request: PlayerRequest, amount: int, asked: CashOut | Receipt) -> None:
    if isinstance(asked, Receipt):
        done = f"Your marker took {in_words(amount)}, which left nothing to cash out."
        report(request, not asked.is_repeat, done, "You had already made that request, and it paid your marker.")
        return
    done = "Your request is with the cashier. Its chips are held until it is paid."
    if repaid := amount - asked.chips:
        done = (
            f"Your marker took {in_words(repaid)}. "
            f"Your request for the other {formats.number(asked.chips)} is with the cashier."
        )
    state = "is with the cashier" if asked.status == CashOut.Status.PENDING else f"has been {asked.status}"
    report(request, not asked.is_repeat, done, f"You had already made that request, and it {state}.")


def holdings(request: PlayerRequest, player: Player) -> dict[str, object]:
    seats = Prepared(lambda pk: seats_of(pk).filter(table__kind="cash"), player.pk)  # other chips have no value
    of_marker = request.GET.get("of") == Account.Kind.MARKER
    kind = Account.Kind.MARKER if of_marker else Account.Kind.WALLET
    lines = Prepared(lambda pk, kind: selectors.with_cash_outs(statement(pk, kind)), player.pk, kind=kind)
    return {
        "player": player,
        "balance": wallet_balance(player.pk),
        "credit": selectors.credit_of(player.pk),
        "seats": seats,
        "on_tables": sum(sitting.stack for sitting in seats),
        "of_marker": of_marker,
        "page": page_of(request, lines),
    }
