"""The player's own wallet."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.ledger.accounts import wallet_balance
from casino.ledger.selectors import statement
from casino.players.access import PlayerRequest
from casino.players.models import Player
from tables.selectors import seats_of

from .. import selectors
from ..models import CashOut
from ..services import cash_outs
from .form_handling import form_for, submitted
from .forms import CashOutForm, WithdrawalForm


def wallet(request: PlayerRequest) -> HttpResponse:
    form = form_for(request, CashOutForm)
    if asked := submitted(form, cash_outs.request, player=request.user):
        done = "Your request is with the cashier. Its chips are held until it is paid."
        state = "is with the cashier" if asked.status == CashOut.Status.PENDING else f"has been {asked.status}"
        report(request, not asked.is_repeat, done, f"You had already made that request, and it {state}.")
        return redirect("wallet")
    withdrawal = form_for(request, WithdrawalForm, "withdraw")
    if receipt := submitted(withdrawal, cash_outs.withdraw, player=request.user):
        done = "Your request is withdrawn, and its chips are back in your wallet."
        report(request, not receipt.is_repeat, done, "You had already withdrawn that request.")
        return redirect("wallet")
    receipts = selectors.latest_receipts().filter(player=request.user)[:5]
    context = {"form": form, "withdrawal": withdrawal, "receipts": receipts}
    return render(request, "cashier/wallet.html", context | holdings(request, request.user))


def holdings(request: PlayerRequest, player: Player) -> dict[str, object]:
    seats = seats_of(player.pk).filter(table__kind="cash")  # other tables' chips have no value
    return {
        "player": player,
        "balance": wallet_balance(player.pk),
        "seats": seats,
        "on_tables": sum(sitting.stack for sitting in seats),
        "page": page_of(request, selectors.with_cash_outs(statement(player.pk))),
    }
