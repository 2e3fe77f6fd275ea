"""What an entrant does, from the lobby or from the table, and what their pages ask in the background."""

from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from casino.core import formats
from casino.core.errors import Refused
from casino.core.http.forms import OnceForm
from casino.core.http.outcomes import Outcome, report
from casino.core.http.refusals import outcome_as_json, refusal_as_message, row_or_404
from casino.core.shown_terms import INCOMPLETE, TermsForm
from casino.ledger import accounts
from casino.players.access import PlayerRequest
from casino.players.models import Player
from tables.attendance import views as attendance
from tables.attendance.answers import Answered
from tables.attendance.models import Choice
from tables.tournaments.books.offers import Offer
from tables.tournaments.models import Purchase, Tournament, TournamentEntry
from tables.tournaments.services import answering, chops, entering

from .forms import ChopAnswerForm
from .participation import at_tables

PURCHASES = {"register": Purchase.Kind.ENTRY, "rebuy": Purchase.Kind.REBUY, "add-on": Purchase.Kind.ADD_ON}


@require_POST
def act(request: PlayerRequest, tournament_id: int, action: str) -> HttpResponse:
    """The table page asks for JSON, and the lobby is led back to itself."""
    tournament = row_or_404(Tournament, tournament_id)
    if not request.accepts("text/html"):
        return outcome_as_json(lambda: _perform(request, tournament, action))
    if action in PURCHASES and _lacks_only_chips(request.user, tournament, PURCHASES[action]):
        return _offer_chips(request, tournament, PURCHASES[action])
    with refusal_as_message(request):
        report(request, *_perform(request, tournament, action))
        return redirect(tournament.get_absolute_url() + ("#registered" if action == "register" else ""))
    return redirect(tournament)


@require_POST
def answer(request: PlayerRequest, tournament_id: int, action: str) -> HttpResponse:
    tournament = row_or_404(Tournament, tournament_id)
    if action == Choice.IN and _lacks_only_chips(request.user, tournament, Purchase.Kind.ENTRY):
        return _offer_chips(request, tournament, Purchase.Kind.ENTRY)

    def give(choice: Choice) -> Answered:
        if choice == Choice.IN:
            return answering.say_in(tournament_id=tournament_id, player_id=request.user.pk, **_purchase(request))
        return answering.say_not_in(tournament_id=tournament_id, player_id=request.user.pk, choice=choice)

    cost = tournament.entry_cost
    joined = (
        f"You are registered, and have paid {formats.number(cost)} from your wallet." if cost else "You are registered."
    )
    left = "You are no longer registered." + " What you paid is on its way back to your wallet." * bool(cost)
    return attendance.answer(request, tournament, action, give, joined=joined, left=left)


def _lacks_only_chips(player: Player, tournament: Tournament, kind: Purchase.Kind) -> bool:
    if accounts.wallet_balance(player.pk) >= Offer.of(tournament, kind).cost:
        return False
    return not (player.play_restriction() or entering.why_not_buy(tournament, player.pk, kind))


def _offer_chips(request: PlayerRequest, tournament: Tournament, kind: Purchase.Kind) -> HttpResponse:
    messages.error(request, f"Not enough chips, so you do not have your {kind.label.lower()} yet.")
    return redirect(reverse("entry_chips", args=[tournament.pk], query={"purchase": kind}))


def _perform(request: PlayerRequest, tournament: Tournament, action: str) -> Outcome:
    who: dict[str, Any] = {"tournament_id": tournament.pk, "player_id": request.user.pk}
    match action:
        case "register":
            if (entry := entering.register(**who, **_purchase(request))).status not in TournamentEntry.LIVE:
                raise Refused("That page was out of date, so nothing was done.")
            done = "You are registered. Keep any page of the room open, and it will take you to your table."
            return Outcome(not entry.is_repeat, done, "You are already registered, and have paid once.")
        case "unregister":
            done = "You are no longer registered. Whatever you paid is on its way back to your wallet."
            return Outcome(entering.unregister(**who), done, "You are not registered for this tournament.")
        case "rebuy":
            done = f"Your rebuy of {formats.number(tournament.rebuy_chips)} chips plays from the next hand."
            return Outcome(
                entering.rebuy(**who, **_purchase(request)), done, "You have already had that rebuy, and paid once."
            )
        case "add-on":
            done = f"Your add-on of {formats.number(tournament.add_on_chips)} chips plays from the next hand."
            return Outcome(
                entering.add_on(**who, **_purchase(request)), done, "You have already had your add-on, and paid once."
            )
        case "no-rebuy":
            return Outcome(
                entering.decline_rebuy(**who), "You have declined the rebuy.", "No rebuy is waiting for your answer."
            )
        case "propose":
            chop = chops.propose(**who, method=request.POST.get("method", ""))
            done = "Your deal is proposed. Its figures come when the hand in progress is over."
            return Outcome(not chop.is_repeat, done, "Your deal is already on offer.")
        case "accept":
            chop_id, shown = _field(request, ChopAnswerForm, "deal"), _field(request, TermsForm, "shown")
            accepted = chops.accept(**who, chop_id=chop_id, shown=shown)
            return Outcome(accepted, "You have accepted the deal.", "That deal has already been accepted.")
        case "decline":
            declined = chops.decline(**who, chop_id=_field(request, ChopAnswerForm, "deal"))
            return Outcome(declined, "There is no deal. Play goes on.", "That deal is no longer on offer.")
    raise Http404


def _purchase(request: PlayerRequest) -> dict[str, Any]:
    return {"key": _field(request, OnceForm, "key"), "shown": _field(request, TermsForm, "shown")}


def _field(request: PlayerRequest, form_class: type[Form], name: str) -> Any:
    if not (form := form_class(request.POST)).is_valid():
        raise Refused(INCOMPLETE)
    return form.cleaned_data[name]


def participation(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    """For the table page, when it cannot wait for the same as news. It adds a key for the next purchase."""
    if not (own := at_tables([request.user.pk], tournament_id)):
        raise Http404
    return JsonResponse(own[request.user.pk] | {"key": OnceForm()["key"].value()})
