"""The staff's list of players, and each player's page."""

from contextlib import nullcontext
from typing import Any
from uuid import uuid5

from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.forms import BaseForm
from django.http import Http404, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from casino.cashier.views.wallet import holdings
from casino.core.db.prepared import Prepared
from casino.core.http.edit_forms import editing
from casino.core.http.outcomes import Outcome, report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_message, row_or_404
from casino.invitations import selectors as invitations
from casino.lobby.results.views import money_context, send_statement
from casino.lobby.selectors import limit_uses
from casino.membership import administration
from casino.membership.pages.forms import DetailsForm
from casino.membership.services import may_reset_password
from casino.offboarding import account_closing
from casino.offboarding.unseating import change_status, unseat_restricted_players
from casino.players.access import PlayerRequest, requires
from casino.players.hashed import networks
from casino.players.models import Player
from casino.players.roles import Can
from gameplay.history.forms import ResultFilter
from tables.selectors import seats_of
from tables.tournaments.pages import selectors as tournaments

from . import selectors
from .forms import ClosingForm, IdForm, NoteForm, PlayerFilter, ReasonForm, StatusForm

RECENT = 10
FORMS: dict[str, type[BaseForm]] = {"status": StatusForm, "close": ClosingForm, "note": NoteForm, "check-id": IdForm}


@requires(Can.SEE_PLAYERS)
def players(request: PlayerRequest) -> HttpResponse:
    form = PlayerFilter(request.GET)
    terms, waiting = form.terms(), []
    if request.user.can(Can.MANAGE_PLAYERS) and not any(terms.values()):
        waiting = list(Prepared(invitations.waiting)[: invitations.MOST_WAITING])
    page = page_of(request, Prepared(selectors.players, **terms, with_waiting=not waiting))
    return render(request, "backoffice/players.html", {"form": form, "page": page, "waiting": waiting})


@requires(Can.SEE_PLAYERS)
def player(request: PlayerRequest, player_id: int) -> HttpResponse:
    return _page(request, row_or_404(Player, player_id))


@requires(Can.SEE_PLAYERS)
def results(request: PlayerRequest, player_id: int) -> HttpResponse:
    player, form = row_or_404(Player, player_id), ResultFilter(request.GET)
    context = {"player": player, "form": form} | money_context(player, form.terms())
    return render(request, "backoffice/player_results.html", context)


@requires(Can.SEE_PLAYERS)
def statement(request: PlayerRequest, player_id: int) -> HttpResponseBase:
    return send_statement(request, row_or_404(Player, player_id)) or redirect("player_results", player_id)


@requires(Can.CHECK_PLAYERS)
@require_POST
def act(request: PlayerRequest, player_id: int, action: str) -> HttpResponse:
    """Each service checks for the further capability that it needs."""
    with editing(request, Player, player_id) if action == "details" else nullcontext():
        player = row_or_404(Player, player_id)
        form = FORMS.get(action, ReasonForm)(request.POST)
        if action == "details":
            form = _details_form(player, request.POST).only(
                request.POST
            )  # a field that was not offered is left as it is
        if not form.is_valid():
            messages.error(request, "Nothing was saved. Check the marked fields.")
            return _page(request, player, **{f"{action}_form": form})
        with refusal_as_message(request):
            report(request, *_do(action, player, request.user, form.cleaned_data))
    return redirect("player", player_id)


def _details_form(player: Player, data: QueryDict | None = None) -> DetailsForm:
    return DetailsForm(data, initial={"name": player.name, "email": player.email})


def _do(action: str, player: Player, actor: Player, data: dict[str, Any]) -> Outcome:
    match action:
        case "status":
            changed = change_status(player_id=player.pk, actor=actor, **data)
            unseat_restricted_players()
            return Outcome(changed, f"{player} is {data['status']}.", f"{player} is already {data['status']}.")
        case "details":
            changed = administration.set_details(player_id=player.pk, actor=actor, **data)
            renamed = player.id_checked_at and data.get("name", player.name) != player.name
            return Outcome(changed, f"The details are saved.{' The ID must be checked again.' if renamed else ''}")
        case "note":
            key = uuid5(data["key"], data["text"]).hex  # an old form with new words is a new note
            added = administration.add_note(player_id=player.pk, text=data["text"], key=key, actor=actor)
            return Outcome(added, "The note is saved.", "That note has already been saved.")
        case "check-id" | "uncheck-id":
            checked = action == "check-id"
            changed = administration.set_id_checked(
                player_id=player.pk, checked=checked, name=data.get("name", ""), actor=actor
            )
            if checked:
                return Outcome(changed, "The ID is marked as checked.", "The ID has already been checked.")
            return Outcome(changed, "The ID check is withdrawn.", "The ID is not marked as checked.")
        case "reset-two-factor":
            changed = administration.reset_second_factor(player_id=player.pk, actor=actor)
            return Outcome(changed, f"{player} is signed out, and can sign in with their password alone.")
        case "close":
            closed = account_closing.close_account(player_id=player.pk, actor=actor, **data)
            return Outcome(closed, "The account is closed, and its personal details are removed.")
    raise Http404


def _page(request: PlayerRequest, player: Player, **typed: BaseForm) -> HttpResponse:
    actor = request.user
    ended = player.sittings.exclude(ended_at=None).exclude(account=None).select_related("table").defer("table__state")
    context = {
        "player": player,
        "editable": actor.can(Can.CHECK_PLAYERS) and not player.is_house_bot and player.status != Player.Status.CLOSED,
        **holdings(request, player),
        "seats": seats_of(player.pk),  # at tournament tables too
        "sittings": ended.order_by("-pk")[:RECENT],
        "tournament_entries": tournaments.history(player.pk)[:RECENT],
        "notes": player.notes.select_related("author").order_by("-pk"),
        "allowances": limit_uses(player),
        "same_network": networks.players_sharing_with(player.pk)[:RECENT],
        "statuses": administration.allowed_statuses(player=player, actor=actor),
        "may_reset": may_reset_password(player=player, actor=actor),
        "two_factor": is_mfa_enabled(player),
        "obstacles": list(account_closing.obstacles(player)),
        "status_form": ReasonForm(),
        "details_form": _details_form(player).only(administration.editable_details(player=player, actor=actor)),
        "note_form": NoteForm(),
    }
    return render(request, "backoffice/player.html", context | typed)
