"""What players decide for themselves: their limits, a break, and leaving."""

from allauth.account.adapter import get_adapter
from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from casino.core.http.edit_forms import editing
from casino.core.http.form_handling import posted
from casino.core.http.outcomes import report
from casino.core.http.refusals import refusal_as_message
from casino.membership import self_limits
from casino.offboarding import account_closing
from casino.offboarding.unseating import unseat_restricted_players
from casino.players.access import PlayerRequest
from casino.players.models import Limit, Player
from tables.seasons.selectors import with_a_stake

from . import selectors
from .forms import BreakForm, LimitsForm


def limits(request: PlayerRequest) -> HttpResponse:
    with editing(request, Player, request.user.pk):
        uses = selectors.limit_uses(request.user)
        form = LimitsForm(posted(request), [each.limit for each in uses])
        if form.is_valid():
            changes = [
                self_limits.set_limit(actor=request.user, days=period, chips=form.cleaned_data[period.name.lower()])
                for period in Limit.Period
            ]
            report(request, any(changes), "Your limits are saved.", "Those are your limits already.")
            return redirect("limits")
    periods = list(zip(form, uses, strict=True))
    context = {"form": form, "periods": periods, "breaks": self_limits.BREAKS, "exclusions": self_limits.EXCLUSIONS}
    return render(request, "lobby/limits.html", context)


@require_POST
def start_break(request: PlayerRequest) -> HttpResponse:
    form = BreakForm(request.POST)
    if form.is_valid():
        started = self_limits.start_break(actor=request.user, days=form.cleaned_data["days"])
        unseat_restricted_players()
        report(request, started, "Your time away has begun.", "You are already away for at least that long.")
    else:
        messages.error(request, "Choose for how long.")
    return redirect("limits")


@reauthentication_required  # type: ignore[untyped-decorator]
def close_account(request: PlayerRequest) -> HttpResponse:
    if request.method == "POST":
        with refusal_as_message(request):
            closed = account_closing.close_account(player_id=request.user.pk, actor=request.user)
            get_adapter(request).logout(request)
            report(request, closed, "Your account is closed, and your personal details are removed.")
            return redirect("account_login")
    context = {"obstacles": list(account_closing.obstacles(request.user)), "seasons": with_a_stake(request.user.pk)}
    return render(request, "lobby/close_account.html", context)
