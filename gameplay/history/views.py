"""A player's own history."""

from typing import Any

from django.contrib import messages
from django.db.models import Prefetch
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from casino.core.http.charts import line_chart
from casino.core.http.downloads import attachment
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_message
from casino.players.access import PlayerRequest
from gameplay.models import PlayedHand
from gameplay.runtime import store
from tables.models import Table
from tables.tournaments.pages.selectors import knockouts_in

from . import downloads, selectors, services
from .forms import ComplaintForm, HandFilter, ResultFilter
from .recorded_hand import people_in


def hands(request: PlayerRequest) -> HttpResponse:
    form = HandFilter(request.GET)
    hands = selectors.hands_of(request.user.pk, **form.terms()).prefetch_related(
        Prefetch("hand", PlayedHand.objects.only("table", "number", "pot")),
        Prefetch("table", Table.objects.only("name")),
    )
    context = {"form": form, "page": page_of(request, hands), "most": downloads.MAX_HANDS}
    return render(request, "history/hands.html", context)


def results(request: PlayerRequest) -> HttpResponse:
    form = ResultFilter(request.GET)
    terms: dict[str, Any] = {"kind": Table.Kind.CASH} | form.terms()
    hands = selectors.hands_of(request.user.pk, **terms)
    profit = selectors.running_profit(hands)
    chart = len(profit) > 1 and line_chart(profit, lambda hand: f"Hand {hand:,}" if hand else "Start")
    context = {"form": form, "kind": terms["kind"], "results": selectors.results(hands), "chart": chart}
    return render(request, "history/results.html", context)


def download_hands(request: PlayerRequest) -> HttpResponseBase:
    form = HandFilter(request.GET)
    latest = selectors.hands_of(request.user.pk, **form.terms()).values_list("hand", flat=True)[: downloads.MAX_HANDS]
    if form.errors or not latest:
        messages.error(request, "Nothing was downloaded, because the filters are wrong or match no hand.")
    else:
        with refusal_as_message(request):
            return downloads.send(request, downloads.file_of(request.user.pk, list(latest)[::-1]))
    return redirect(reverse("hands", query=request.GET))


def hand(request: PlayerRequest, table_id: int, number: int) -> HttpResponse:
    return hand_page(request, "history/hand.html", table_id, number, form=ComplaintForm())


def download_hand(request: PlayerRequest, table_id: int, number: int) -> HttpResponse:
    if not (recorded := services.finished(table_id, number)):
        raise Http404
    record = recorded.record_for(request.user.pk, people_in([recorded]))
    return HttpResponse(record, content_type=downloads.TOML, headers=attachment(f"table-{table_id}-hand-{number}.phh"))


@require_POST
def raise_dispute(request: PlayerRequest, table_id: int, number: int) -> HttpResponse:
    get_object_or_404(Table.objects.only("pk"), pk=table_id)
    form = ComplaintForm(request.POST)
    if form.is_valid():
        with refusal_as_message(request):
            services.raise_dispute(player=request.user, table_id=table_id, number=number, **form.cleaned_data)
            return redirect("hand", table_id, number)
    return hand_page(request, "history/hand.html", table_id, number, form=form)


def hand_page(request: PlayerRequest, template: str, table_id: int, number: int, **more: Any) -> HttpResponse:
    """Any hand that has been dealt. Only a finished one has a replay, which is the viewer's own unless `opened`."""
    table = get_object_or_404(Table.objects.defer("state"), pk=table_id)
    playing = services.playing(table_id, number)
    recorded = services.finished(table_id, number)
    if not recorded and not 0 < number <= store.load(table_id).hand_number:
        raise Http404
    context = {
        "table": table,
        "number": number,
        "live": bool(playing),
        "dealt_in": request.user.pk in (recorded.player_ids.values() if recorded else playing),
        "own_dispute": selectors.disputes().filter(player=request.user, table=table, number=number).first(),
    }
    if recorded:
        replay = opened.replay if (opened := more.get("opened")) else recorded.replay_for(request.user.pk)
        context["knockouts"] = knockouts_in(table, number)
        context |= {"played": recorded.played, "replay": replay, **selectors.neighbors(recorded.played)}
    return render(request, template, context | more)
