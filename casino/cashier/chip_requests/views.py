"""The buy-in dialog's and the prompts' endpoints, which answer a script in JSON, and the two pages."""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from casino.cashier import credit
from casino.cashier import selectors as cage
from casino.cashier.models import Tender
from casino.cashier.services import sales
from casino.cashier.services.receipts import in_words
from casino.core import formats
from casino.core.errors import Refused
from casino.core.http.forms import OnceForm
from casino.core.http.outcomes import Outcome, report
from casino.core.http.refusals import outcome_as_json, refusal_as_message, row_or_404
from casino.core.shown_terms import INCOMPLETE, TermsField, TermsForm
from casino.ledger import accounts
from casino.live.feeds import Feed
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room
from tables.models import Table
from tables.seats import seating
from tables.tournaments.books.offers import Offer
from tables.tournaments.models import Purchase, Tournament
from tables.tournaments.services import entering

from . import selectors, services, wording
from .buy_ins import BuyIn
from .models import ChipRequest


class ShortForm(OnceForm, TermsForm):
    """`shown` has the buy-in's terms, and `value` the chips'."""

    action = forms.ChoiceField(choices=[("ask", "Ask"), ("draw", "Draw")])
    chips = forms.IntegerField(min_value=1)
    amount = forms.IntegerField(min_value=1)
    seat = forms.IntegerField(min_value=1, required=False)
    value = TermsField()


class AnswerForm(TermsForm):
    answer = forms.ChoiceField(choices=[*Tender.choices, ("credit", "On credit"), ("decline", "Decline")])


def table_chips(request: PlayerRequest, table_id: int) -> HttpResponse:
    table = get_object_or_404(Table.objects.defer("state"), pk=table_id)
    if request.method == "POST":
        return outcome_as_json(lambda: _get_chips(request, table_id=table_id))
    least, most, allowance = seating.chip_range(table, request.user.pk)
    return JsonResponse({"min": least, "max": most, "allowance": allowance} | _means(request.user))


def entry_chips(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    """For an entry, or the `purchase` in the query. A table's page asks for JSON."""
    tournament = row_or_404(Tournament, tournament_id)
    if (kind := request.GET.get("purchase", Purchase.Kind.ENTRY)) not in Purchase.Kind.values:
        raise Http404
    if request.method == "POST":
        return _respond(
            request,
            lambda: _get_chips(request, tournament_id=tournament_id, purchase=kind),
            tournament.get_absolute_url(),
        )
    offer, means = Offer.of(tournament, Purchase.Kind(kind)), _means(request.user)
    if not request.accepts("text/html"):
        return JsonResponse(means)
    context = {
        "tournament": tournament,
        "offer": offer,
        "means": means,
        "lacking": max(offer.cost - means["wallet"], 0),
        "why_not": entering.why_not_buy(tournament, request.user.pk, offer.kind),
    }
    return render(request, "chip_requests/entry.html", context)


@require_POST
def withdraw(request: PlayerRequest, request_id: int) -> HttpResponse:
    def do() -> Outcome:
        ended = services.withdraw(request_id=request_id, player=request.user)
        return Outcome(not ended.is_repeat, "Your request is canceled.", "Your request was already canceled.")

    return _respond(request, do, "lobby")


def _waiting(request: HttpRequest) -> dict[str, Any]:
    room, waiting = Room.current(), ChipRequest.objects.waiting().with_names()
    return {"asks": selectors.as_questions(waiting, room), "room": room, "tenders": Tender.choices}


WAITING = Feed(
    "chip_requests", "chip_requests/waiting.html", _waiting, needs=(Can.SELL_AND_REDEEM,), seconds=1, by_role=True
)


@requires(Can.SELL_AND_REDEEM)
def all_requests(request: PlayerRequest) -> HttpResponse:
    context = {"feed": WAITING.embed(request), "needs_shift": cage.needs_shift(request.user.pk)}
    return render(request, "chip_requests/requests.html", context)


@requires(Can.SELL_AND_REDEEM)
@require_POST
def answer(request: PlayerRequest, request_id: int) -> HttpResponse:
    def do() -> Outcome:
        sent = _cleaned(AnswerForm(request.POST))
        if sent["answer"] == "decline":
            ended = services.decline(request_id=request_id, actor=request.user)
            return Outcome(not ended.is_repeat, f"{ended.player}'s request is declined.", "It was already declined.")
        tender = None if sent["answer"] == "credit" else sent["answer"]
        ended = services.grant(request_id=request_id, tender=tender, actor=request.user, shown=sent["shown"])
        done = wording.for_staff(ended)
        return Outcome(not ended.is_repeat, done, f"You had already answered. {done}")

    return _respond(request, do, "chip_requests")


def _means(player: Player) -> dict[str, Any]:
    room = Room.current()
    return {
        "wallet": accounts.wallet_balance(player.pk),
        "credit": credit.available(player),
        "asked": player.chip_requests.waiting().exists(),
        "whom": "the host" if room.is_club else "the cashier",
        "serves_self": player.pk in selectors.who_is_asked(player.pk, room),
        "value": sales.terms(room),
        "key": uuid4(),
    }


def _get_chips(request: PlayerRequest, **where: Any) -> Outcome:
    sent = _cleaned(ShortForm(request.POST))
    buy_in = BuyIn(amount=sent["amount"], shown=sent["shown"], seat=sent["seat"], **where)
    service = services.draw if sent["action"] == "draw" else services.ask
    got = service(player=request.user, chips=sent["chips"], buy_in=buy_in, key=sent["key"].hex, shown=sent["value"])
    if isinstance(got, ChipRequest):
        standing = ". ".join(wording.for_player(got))
        return Outcome(not got.is_repeat, standing, standing)
    done = f"You drew {in_words(got.chips)} on credit, and bought in with {formats.number(buy_in.amount)}."
    return Outcome(not got.is_repeat, done, f"You had already drawn {in_words(got.chips)} on credit, and bought in.")


def _cleaned(form: forms.Form) -> dict[str, Any]:
    """Nobody types into these forms."""
    if not form.is_valid():
        raise Refused(INCOMPLETE)
    return form.cleaned_data


def _respond(request: PlayerRequest, do: Callable[[], Outcome], next_page: str) -> HttpResponse:
    if not request.accepts("text/html"):
        return outcome_as_json(do)
    with refusal_as_message(request):
        report(request, *do())
    return redirect(next_page)
