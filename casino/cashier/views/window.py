"""The cashier's window: finding a player, serving them, and their requests to cash out."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from django.contrib import messages
from django.db.models import QuerySet
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from casino.core.db.prepared import Prepared
from casino.core.http.forms import SearchForm
from casino.core.http.refusals import row_or_404
from casino.core.templatetags.formats import worth
from casino.ledger import accounts
from casino.live.feeds import Feed
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from .. import selectors
from ..models import CashOut, Receipt
from ..services import adjustments, cash_outs, purchase_limits, sales
from ..services.receipts import in_words
from . import forms
from .form_handling import form_for, show, submitted
from .wallet import holdings


class Job(NamedTuple):
    label: str
    form: type[Form]
    service: Callable[..., Any]
    button: str
    question: str


JOBS = {
    "sell": Job("Sell", forms.ExchangeForm, sales.sell_chips, "Sell chips", "Sell {amount} to %s by {tender}?"),
    "redeem": Job(
        "Redeem", forms.ExchangeForm, sales.redeem_chips, "Redeem chips", "Redeem {amount} for %s by {tender}?"
    ),
    "promote": Job("Promotion", forms.PromotionForm, adjustments.promote, "Give chips", "Give {amount} to %s?"),
    "adjust": Job("Adjust", forms.AdjustmentForm, adjustments.adjust, "Adjust", "%s: {direction} {amount}?"),
}


def _receipts_of_people() -> QuerySet[Receipt]:
    return selectors.latest_receipts().exclude(player__is_bot=True, player__invitation=None)


def _activity(request: HttpRequest) -> dict[str, Any]:
    return {
        "cash_outs": Prepared(selectors.pending_cash_outs),
        "counting": Prepared(selectors.shifts_being_counted),
        "approvals": Prepared(selectors.pending_approvals),
        "receipts": Prepared(_receipts_of_people)[:6],
    }


ACTIVITY = Feed("cashier", "cashier/parts/activity.html", _activity, needs=(Can.SELL_AND_REDEEM,), seconds=2)


@requires(Can.SELL_AND_REDEEM)
def cashier(request: PlayerRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    context = {
        "form": form,
        "players": selectors.find_players(form.terms().get("q", "")),
        "most": selectors.MATCHES,
        "shift": selectors.open_shift_of(request.user.pk),
        "opening": form_for(request, forms.OpeningForm, "open"),
        "feed": partial(ACTIVITY.embed, request),  # not while typing
    }
    typing = request.htmx.target == "matches"
    return render(request, "cashier/parts/matches.html" if typing else "cashier/cashier.html", context)


@requires(Can.SELL_AND_REDEEM)
def window(request: PlayerRequest, player_id: int) -> HttpResponse:
    """One player at the cashier's window."""
    if (player := row_or_404(Player, player_id)).is_house_bot:
        raise Http404
    if not (job := JOBS.get(request.GET.get("to", "sell"))):
        raise Http404
    must_name = job is JOBS["adjust"] and bool(player.play_restriction())
    form = form_for(request, forms.CorrectionForm if must_name else job.form)
    if isinstance(form, forms.CorrectionForm):
        form.offer_tables_of(player)
    if outcome := submitted(form, job.service, player=player, actor=request.user):
        if job is JOBS["redeem"]:
            _report_markers(request, form.cleaned_data["amount"], outcome)
        return show(request, outcome)
    owed = accounts.owed(player.pk) if job is JOBS["redeem"] else 0
    context = {
        "jobs": JOBS,
        "job": job,
        "form": form,
        "must_name": must_name,
        "terms": sales.terms(Room.current(), owed),
        "owed": owed,
        "allowance": job is JOBS["sell"] and purchase_limits.allowance(player.pk),
        "question": job.question % player,
        "needs_shift": "tender" in form.fields and selectors.needs_shift(request.user.pk),
        "opening": form_for(request, forms.OpeningForm, "open"),
    }
    return render(request, "cashier/window.html", context | holdings(request, player))


def _report_markers(request: PlayerRequest, redeemed: int, receipt: Receipt) -> None:
    paid = -receipt.chips if receipt.tender else 0
    if paid < redeemed:
        rest = f"Pay only {worth(paid, Room.current())}." if paid else "There is nothing to pay."
        messages.info(request, f"The marker took {in_words(redeemed - paid)}. {rest}")


@requires(Can.SELL_AND_REDEEM)
def cash_out(request: PlayerRequest, cash_out_id: int) -> HttpResponse:
    asked = row_or_404(CashOut, cash_out_id)
    paying = form_for(request, forms.PaymentForm, "pay", tender=asked.tender)
    declining = form_for(request, forms.AnswerForm, "decline")
    which = {"cash_out_id": asked.pk, "actor": request.user}
    if receipt := submitted(paying, cash_outs.pay, **which) or submitted(declining, cash_outs.decline, **which):
        return show(request, receipt)
    context = {
        "cash_out": asked,
        "player": asked.player,
        "paying": paying,
        "declining": declining,
        "needs_shift": selectors.needs_shift(request.user.pk),
        "opening": form_for(request, forms.OpeningForm, "open"),
    }
    return render(request, "cashier/cash_out.html", context)
