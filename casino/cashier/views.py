from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from casino.ledger import selectors as ledger
from casino.ledger.accounts import wallet_balance
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can
from casino.players.selectors import people
from casino.players.services import may_reset_password
from casino.room.errors import Refused
from casino.room.forms import SearchForm
from casino.room.pages import page_of
from tables.selectors import seats_of

from .forms import SaleForm
from .services import sell_chips


def wallet(request: PlayerRequest) -> HttpResponse:
    return render(request, "cashier/wallet.html", _holdings(request, request.user))


@requires(Can.SELL_AND_REDEEM)
def cashier(request: PlayerRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    page = page_of(request, ledger.with_wallets(people(**form.terms())))
    return render(request, "cashier/cashier.html", {"form": form, "page": page, "sales": ledger.recent_sales()})


@requires(Can.SELL_AND_REDEEM)
def window(request: PlayerRequest, player_id: int) -> HttpResponse:
    """One player at the cashier's window."""
    player = get_object_or_404(people(), pk=player_id)
    form = SaleForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        amount, key = form.cleaned_data["amount"], form.cleaned_data["key"].hex
        try:
            sold = sell_chips(player=player, amount=amount, key=key, cashier=request.user)
        except Refused as refusal:
            messages.error(request, f"Nothing was sold. {refusal}")
        else:
            repeat = "" if sold else " The form was sent twice, and counted once."
            messages.success(request, f"Sold {amount:,} chip{'s' * (amount != 1)} to {player}.{repeat}")
        return redirect("cashier_window", player.pk)
    context = {"form": form, "player": player, "may_reset": may_reset_password(player=player, actor=request.user)}
    return render(request, "cashier/window.html", context | _holdings(request, player))


def _holdings(request: PlayerRequest, player: Player) -> dict[str, object]:
    seats = seats_of(player.pk)
    return {
        "balance": wallet_balance(player.pk),
        "seats": seats,
        "on_tables": sum(sitting.stack for sitting in seats),
        "page": page_of(request, ledger.statement(player.pk)),
    }
