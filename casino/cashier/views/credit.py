"""The staff's pages of credit: who owes, everyone's limit, and one player's marker."""

from functools import partial

from django.db.models import F, Q, Sum
from django.db.models.functions import Upper
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from casino.core.http.edit_forms import editing
from casino.core.http.forms import SearchForm
from casino.core.http.outcomes import Outcome, report
from casino.core.http.paging import page_of
from casino.core.http.refusals import row_or_404
from casino.ledger.models import Account
from casino.players.access import PlayerRequest, requires
from casino.players.models import Invitation, Player
from casino.players.roles import Can
from casino.room.models import Room

from .. import credit, selectors
from ..models import Approval, CreditLimit
from ..services import adjustments, markers, sales
from ..services.receipts import in_words
from . import forms
from .form_handling import form_for, show, submitted
from .wallet import holdings
from .window import Job

JOBS = {
    "issue": Job(
        "Issue",
        forms.MarkerForm,
        partial(credit.issue, past_limit=True),
        "Issue on a marker",
        "Issue {amount} to %s on a marker?",
    ),
    "collect": Job(
        "Take payment", forms.ExchangeForm, credit.collect, "Take payment", "Has %s paid for {amount} by {tender}?"
    ),
    "write-off": Job(
        "Write off", forms.PromotionForm, adjustments.write_off, "Write off", "Write off {amount} that %s owes?"
    ),
}


@requires(Can.SELL_AND_REDEEM, Can.READ_BOOKS)
def all_markers(request: PlayerRequest) -> HttpResponse:
    """Lists those who owe or have a limit of their own, or else whoever the search finds."""
    limit, response = _limit_form(request, None)
    if response:
        return response
    search, people = SearchForm(request.GET), Player.objects.people()
    debts = Account.objects.filter(kind=Account.Kind.MARKER, balance__lt=0)
    if q := search.terms().get("q"):
        found = selectors.with_credit(people.filter(Q(username__icontains=q) | Q(name__icontains=q)))
    else:
        limited = CreditLimit.objects.values("player")
        found = selectors.with_credit(people.filter(pk__in=debts.values("player").union(limited)))
    context = {
        "form": search,
        "limit": limit,
        "everyones": selectors.stored_limit(None) or 0,
        "open_links": Invitation.objects.usable().filter(needs_approval=False).exclude(max_uses=1),
        "owed": -debts.aggregate(chips=Sum("balance", default=0))["chips"],
        "page": page_of(request, found.order_by(F("owed").desc(), Upper("username"))),
    }
    return render(request, "cashier/markers.html", context)


@requires(Can.SELL_AND_REDEEM)
def marker(request: PlayerRequest, player_id: int) -> HttpResponse:
    player = row_or_404(Player, player_id)
    if not (job := JOBS.get(request.GET.get("to", "issue"))):
        raise Http404
    limit, response = _limit_form(request, player)
    if response:
        return response
    form = form_for(request, job.form)
    if outcome := submitted(form, job.service, player=player, actor=request.user):
        return show(request, outcome)
    context = {
        "jobs": JOBS,
        "job": job,
        "form": form,
        "issuing": job is JOBS["issue"],
        "limit": limit,
        "everyones": selectors.stored_limit(None) or 0,
        "may_pass_limit": markers.may_pass_limit(request.user),
        "terms": sales.terms(Room.current()),
        "question": job.question % player,
        "needs_shift": "reason" not in form.fields and selectors.needs_shift(request.user.pk),
        "opening": form_for(request, forms.OpeningForm, "open"),
    }
    return render(request, "cashier/marker.html", context | holdings(request, player))


def _limit_form(request: PlayerRequest, player: Player | None) -> tuple[forms.LimitForm, HttpResponse | None]:
    """The form, and the response if it was posted and taken."""

    def save(chips: int | None, key: str) -> Outcome | Approval:
        changed = credit.set_limit(player=player, chips=chips, key=key, actor=request.user)
        if isinstance(changed, Approval):
            return changed
        whose = f"{player}'s own credit limit" if player else "Everyone's credit limit"
        return Outcome(changed, f"{whose} is {'removed' if chips is None else f'now {in_words(chips)}'}.")

    with editing(request, CreditLimit):
        form = form_for(request, forms.LimitForm, "limit", chips=selectors.stored_limit(player.pk if player else None))
        outcome = submitted(form, save)
    if isinstance(outcome, Outcome):
        report(request, *outcome)
        return form, redirect("marker", player.pk) if player else redirect("markers")
    return form, outcome and show(request, outcome)
