"""A player's own history."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from casino.core.db.prepared import Prepared
from casino.core.http.downloads import attachment
from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_form_error, refusal_as_message
from casino.players.access import PlayerRequest
from casino.players.roles import Can
from gameplay.runtime import store
from tables.models import Table
from tables.tournaments.pages.selectors import knockouts_in

from . import downloads, selectors, services
from .forms import ComplaintForm, HandFilter
from .recorded_hand import people_in


def hands(request: PlayerRequest) -> HttpResponse:
    form = HandFilter(request.GET)
    page = page_of(request, Prepared(selectors.hands_of, request.user.pk, **form.terms()))
    played = {each.pk: each for each in Prepared(selectors.in_brief, [row.hand_id for row in page])}
    for row in page:
        row.hand = played[row.hand_id]
    context = {"form": form, "page": page, "most": downloads.MAX_HANDS}
    return render(request, "history/hands.html", context)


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
    record = recorded.record_for(request.user.pk, people_in([recorded]), timezone.get_current_timezone())
    return HttpResponse(record, content_type=downloads.TOML, headers=attachment(downloads.name_of(recorded.played)))


@require_POST
def raise_dispute(request: PlayerRequest, table_id: int, number: int) -> HttpResponse:
    get_object_or_404(Table.objects.only("pk"), pk=table_id)
    form = ComplaintForm(request.POST)
    if form.is_valid():
        with refusal_as_form_error(form):
            sent = services.raise_dispute(player=request.user, table_id=table_id, number=number, **form.cleaned_data)
            done = "Sent." if sent.complaint == form.cleaned_data["complaint"] else "That is added to your dispute."
            report(request, not sent.is_repeat, done, "You had already sent that.")
            return redirect(reverse("hand", args=[table_id, number], query=request.GET))
    return hand_page(request, "history/hand.html", table_id, number, form=form)


def hand_page(request: PlayerRequest, template: str, table_id: int, number: int, **more: Any) -> HttpResponse:
    """Any hand that has been dealt. Only a finished one has a replay, which is the viewer's own unless `opened`."""
    table = get_object_or_404(Table.objects.defer("state"), pk=table_id)
    playing = services.playing(table_id, number)
    recorded = services.finished(table_id, number)
    if not recorded and not 0 < number <= store.load(table_id).hand_number:
        raise Http404
    disputes = list(selectors.disputes().filter(table=table, number=number).order_by("pk"))
    own = next((each for each in disputes if each.player_id == request.user.pk), None)
    compensation = more.get("compensation", selectors.compensation_for(own) if own else [])  # shown with its ruling
    corrections = selectors.corrections_of_hand(table_id, number) if request.user.is_staff else []
    context = {
        "table": table,
        "number": number,
        "query": f"?{request.GET.urlencode()}" if request.GET else "",  # of the list that led here, for the way back
        "live": bool(playing),
        "dealt_in": request.user.pk in (recorded.player_ids.values() if recorded else playing),
        "own_dispute": own,
        "compensation": compensation,
        "disputes": disputes if request.user.can(Can.RULE_ON_DISPUTES) else [],
        "corrections": [each for each in corrections if each not in compensation],
    }
    if recorded:
        replay = opened.replay if (opened := more.get("opened")) else recorded.replay_for(request.user.pk)
        context["knockouts"] = knockouts_in(table, number)
        context |= {"played": recorded.played, "replay": replay, **selectors.neighbors(recorded.played)}
    return render(request, template, context | more)
