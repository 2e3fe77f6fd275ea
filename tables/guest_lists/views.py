from typing import Any

from django import forms
from django.db.models.functions import Upper
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from casino.core.errors import Refused
from casino.core.http.forms import SearchForm
from casino.core.http.outcomes import Outcome, report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_message, row_or_404
from casino.core.http.server.public_url import site_address
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can
from tables.models import GuestList, Table
from tables.schedule.models import ScheduledGame

from . import selectors, services

MOST_OFFERED = 100


class PlayersForm(forms.Form):
    players = forms.ModelMultipleChoiceField(Player.objects.all())


@requires(Can.RUN_TABLES)
def guest_list(request: PlayerRequest, list_id: int) -> HttpResponse:
    found, search = row_or_404(GuestList, list_id), SearchForm(request.GET)
    if not (owner := selectors.owner(found)):
        return render(request, "guest_lists/unused.html")
    people = Player.objects.people().order_by(Upper("username"))
    others = people.exclude(guest_of__guest_list=found).filter(username__icontains=search.terms().get("q", ""))
    context = {
        "guest_list": found,
        "owner": owner,
        "page": page_of(request, people.filter(guest_of__guest_list=found)),
        "form": search,
        "others": others.filter(status=Player.Status.ACTIVE)[:MOST_OFFERED],
        "most": MOST_OFFERED,
        "site": site_address(request),
    }
    return render(request, "guest_lists/guest_list.html", context)


@requires(Can.RUN_TABLES)
@require_POST
def act(request: PlayerRequest, list_id: int, action: str) -> HttpResponse:
    found = row_or_404(GuestList, list_id)
    with refusal_as_message(request):
        report(request, *_perform(request, list_id, action))
    return redirect(found)


def _perform(request: PlayerRequest, list_id: int, action: str) -> Outcome:
    if action == "relink":
        replaced = services.replace_link(list_id=list_id, old_token=request.POST.get("token", ""), actor=request.user)
        return Outcome(
            replaced, "There is a new link. The old one no longer works.", "That link has already been replaced."
        )
    if action not in ("invite", "remove"):
        raise Http404
    if not (form := PlayersForm(request.POST)).is_valid():
        raise Refused("Tick at least one member.")
    first, *_ = players = list(form.cleaned_data["players"])
    if action == "remove":
        removed = services.remove(list_id=list_id, player_id=first.pk, actor=request.user)
        return Outcome(removed, f"{first} is off the list, and there is a new link.", f"{first} is not on the list.")
    count = services.invite(list_id=list_id, player_ids=[each.pk for each in players], actor=request.user)
    return Outcome(
        bool(count), f"{count} member{pluralize(count, ' is,s are')} invited.", "They are already on the list."
    )


def accept(request: PlayerRequest, guest_token: str) -> HttpResponse:
    found = get_object_or_404(GuestList, token=guest_token)
    if not (owner := selectors.owner(found)):
        return render(request, "guest_lists/unused.html")
    games = selectors.games(found)
    if request.method != "POST":
        context = {"owner": owner, "is_guest": found.guests.filter(player=request.user).exists()}
        return render(request, "guest_lists/accept.html", context | (_about(games[0]) if games else {}))
    with refusal_as_message(request):
        joined = services.accept(token=guest_token, player_id=request.user.pk)
        report(request, joined, "You are on the guest list.", "You are already on the guest list.")
        return redirect(games[0] if games else "lobby")
    return redirect("lobby")


def _about(game: selectors.Game) -> dict[str, Any]:
    """For schedule/terms.html."""
    if isinstance(game, ScheduledGame):
        return {"game": game, "setup": game.series.setup, "cash": game.series.is_cash}
    return {"game": game, "setup": game, "cash": isinstance(game, Table)}
