"""The floor's disputes and the auditor's decks. A look is a POST, because it is logged."""

from typing import Any

from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from casino.core.http.form_handling import posted
from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_message
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from gameplay.models import Dispute

from . import selectors, services
from .forms import DeckFilter, RulingForm
from .views import hand_page


@requires(Can.RULE_ON_DISPUTES)
def disputes(request: PlayerRequest) -> HttpResponse:
    page = page_of(request, selectors.disputes().order_by(F("ruled_at").desc(nulls_first=True), "pk"))
    return render(request, "history/disputes.html", {"page": page})


@requires(Can.RULE_ON_DISPUTES)
def dispute(request: PlayerRequest, dispute_id: int) -> HttpResponse:
    dispute = get_object_or_404(selectors.disputes(), pk=dispute_id)
    form = RulingForm(posted(request))
    if form.is_valid():
        with refusal_as_message(request):
            ruled = services.rule(actor=request.user, dispute=dispute, **form.cleaned_data)
            report(
                request,
                ruled,
                f"The dispute is {form.cleaned_data['verdict']}, and {dispute.player} has been told.",
                "You have already given that ruling.",
            )
            return redirect("disputes")
        return redirect(dispute)
    return _dispute_page(request, dispute, form=form)


@requires(Can.RULE_ON_DISPUTES)
@require_POST
def look_into(request: PlayerRequest, dispute_id: int) -> HttpResponse:
    dispute = get_object_or_404(selectors.disputes(), pk=dispute_id)
    with refusal_as_message(request):
        opened = services.look_into(actor=request.user, dispute=dispute)
        return _dispute_page(request, dispute, form=RulingForm(), opened=opened)
    return redirect(dispute)


@requires(Can.OPEN_DECKS)
def decks(request: PlayerRequest) -> HttpResponse:
    form = DeckFilter(request.GET)
    return render(request, "history/decks.html", {"form": form, "hands": selectors.latest_hands(**form.terms())})


@requires(Can.OPEN_DECKS)
@require_POST
def open_deck(request: PlayerRequest, table_id: int, number: int) -> HttpResponse:
    with refusal_as_message(request):
        opened = services.open_deck(actor=request.user, table_id=table_id, number=number)
        return hand_page(request, "history/deck.html", table_id, number, opened=opened)
    return redirect("hand", table_id, number)


def _dispute_page(request: PlayerRequest, dispute: Dispute, **more: Any) -> HttpResponse:
    more |= {"dispute": dispute, "why_not": services.why_not_judge(request.user, dispute)}
    return hand_page(request, "history/dispute.html", dispute.table_id, dispute.number, **more)
