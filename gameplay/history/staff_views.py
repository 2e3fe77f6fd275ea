"""The floor's disputes and the auditor's decks. A look is a POST, because it is logged."""

from typing import Any

from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from casino.cashier.services.receipts import in_words
from casino.core.http.form_handling import posted
from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_form_error, refusal_as_message
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from gameplay.models import Dispute

from . import selectors, services
from .forms import CompensationForm, DeckFilter, RulingForm
from .views import hand_page


@requires(Can.RULE_ON_DISPUTES)
def disputes(request: PlayerRequest) -> HttpResponse:
    page = page_of(request, selectors.disputes().order_by(F("ruled_at").desc(nulls_first=True), "pk"))
    return render(request, "history/disputes.html", {"page": page, "rows": selectors.with_compensation(list(page))})


@requires(Can.RULE_ON_DISPUTES)
def dispute(request: PlayerRequest, dispute_id: int) -> HttpResponse:
    form = RulingForm(posted(request))
    if form.is_valid():
        dispute = _dispute(dispute_id)
        with refusal_as_form_error(form):
            ruled = services.rule(actor=request.user, dispute=dispute, **form.cleaned_data)
            done = f"The dispute is {form.cleaned_data['verdict']}, and {dispute.player} has been told."
            state = _compensation_in_words(dispute)
            report(request, ruled, f"{done} {state}".strip(), f"You have already given that ruling. {state}".strip())
            return redirect("disputes")
    return _dispute_page(request, dispute_id, form=form)


@requires(Can.RULE_ON_DISPUTES)
@require_POST
def look_into(request: PlayerRequest, dispute_id: int) -> HttpResponse:
    """Its button is on the ruling's form, whose draft comes back as it was."""
    opened = None
    with refusal_as_message(request):
        opened = services.look_into(actor=request.user, dispute=_dispute(dispute_id))
    return _dispute_page(request, dispute_id, form=RulingForm(initial=request.POST.dict()), opened=opened)


@requires(Can.RULE_ON_DISPUTES)
@require_POST
def compensate(request: PlayerRequest, dispute_id: int) -> HttpResponse:
    form = CompensationForm(request.POST)
    if form.is_valid():
        dispute = _dispute(dispute_id)
        with refusal_as_form_error(form):
            asked = services.compensate(actor=request.user, dispute=dispute, **form.cleaned_data)
            state = _compensation_in_words(dispute)
            report(request, asked, state, f"That had already been sent. {state}")
            return redirect(dispute)
    return _dispute_page(request, dispute_id, form=form)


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
    return redirect(reverse("hand", args=[table_id, number], query=request.GET))


def _dispute(dispute_id: int) -> Dispute:
    return get_object_or_404(selectors.disputes(), pk=dispute_id)


def _compensation_in_words(dispute: Dispute) -> str:
    if not (asked := selectors.compensation_for(dispute)):
        return ""
    return f"Compensation of {in_words(asked[0].record.chips)} {asked[0].in_words}."


def _dispute_page(request: PlayerRequest, dispute_id: int, **more: Any) -> HttpResponse:
    """As the dispute stands now, which a refusal may have been about."""
    dispute = _dispute(dispute_id)
    asked = selectors.compensation_for(dispute)
    may_pay = not services.why_not_compensate(dispute) and not any(each.stands for each in asked)
    if dispute.ruled_at and may_pay:
        more["payment"] = more["form"] if isinstance(more["form"], CompensationForm) else CompensationForm()
    more |= {"dispute": dispute, "why_not": services.why_not_judge(request.user, dispute)}
    more |= {"additions": list(dispute.additions.all()), "compensation": asked, "may_pay": may_pay}
    more["part"] = selectors.part_in(dispute)
    return hand_page(request, "history/dispute.html", dispute.table_id, dispute.number, **more)
