from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from casino.core.errors import Refused
from casino.core.http.edit_forms import editing
from casino.core.http.form_handling import posted
from casino.core.http.outcomes import Outcome, report
from casino.core.http.refusals import refusal_as_form_error, refusal_as_message, row_or_404
from casino.core.shown_terms import INCOMPLETE, TermsForm
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from tables.tournaments.models import Season
from tables.tournaments.rules.standings import SCHEMES

from . import services
from .forms import FinalForm, SeasonForm

EXAMPLE_FIELD, EXAMPLE_PLACES, EXAMPLE_KNOCKOUTS = 12, (1, 2, 3, 6, 12), 2


@requires(Can.RUN_TOURNAMENTS)
def settings(request: PlayerRequest, season_id: int | None = None) -> HttpResponse:
    with editing(request, Season):
        season = None if season_id is None else row_or_404(Season, season_id)
        form = SeasonForm(posted(request), season)
        if form.is_valid():
            with refusal_as_form_error(form):
                typed = {"actor": request.user, **form.cleaned_data}
                key = typed.pop("key")
                saved = services.change(season_id=season.pk, **typed) if season else services.create(key=key, **typed)
                report(request, not saved.is_repeat, f"{saved} is saved.")
                return redirect(saved)
    return render(request, "seasons/settings.html", {"form": form, "season": season, "schemes": SCHEMES.values()})


@requires(Can.RUN_TOURNAMENTS)
@require_POST
def example(request: PlayerRequest) -> HttpResponse:
    """One event's points under the form, as it has been typed so far."""
    form = SeasonForm(request.POST, None)
    form.is_valid()
    if "scheme" not in (typed := form.cleaned_data):
        return HttpResponse()
    scoring = Season(**{name: typed[name] for name in ("scheme", "for_playing", "for_knockout", "best")}).scoring
    context = {
        "scoring": scoring,
        "entries": EXAMPLE_FIELD,
        "points": {place: scoring.points(place, EXAMPLE_FIELD) for place in EXAMPLE_PLACES},
        "knockouts": EXAMPLE_KNOCKOUTS,
        "for_place": scoring.scheme.points(3, EXAMPLE_FIELD),
        "total": scoring.points(3, EXAMPLE_FIELD, EXAMPLE_KNOCKOUTS),
    }
    return render(request, "seasons/example.html", context)


@requires(Can.RUN_TOURNAMENTS)
def final(request: PlayerRequest, season_id: int) -> HttpResponse:
    season, form = get_object_or_404(Season, pk=season_id, fund_use=Season.FundUse.FINAL), FinalForm(posted(request))
    if form.is_valid():
        with refusal_as_form_error(form):
            made = services.schedule_final(actor=request.user, season_id=season_id, **form.cleaned_data)
            report(request, True, f"{made} is open to its qualifiers, who have been told.")
            return redirect(made)
    return render(request, "seasons/final.html", {"form": form, "season": season})


@requires(Can.RUN_TOURNAMENTS)
@require_POST
def act(request: PlayerRequest, season_id: int, action: str) -> HttpResponse:
    season = row_or_404(Season, season_id)
    with refusal_as_message(request):
        report(request, *_perform(request, season, action))
    return redirect(season)


def _perform(request: PlayerRequest, season: Season, action: str) -> Outcome:
    if action in ("share", "unshare"):
        changed = services.share(actor=request.user, season_id=season.pk, wanted=action == "share")
        return Outcome(
            changed, "Anyone with the link can read the standings." if action == "share" else "The link is revoked."
        )
    if action not in ("end", "pay", "cancel"):
        raise Http404
    if not (form := TermsForm(request.POST)).is_valid():
        raise Refused(INCOMPLETE)
    if action == "cancel":
        canceled = services.cancel(actor=request.user, season_id=season.pk, **form.cleaned_data)
        return Outcome(
            canceled, f"{season} is canceled, and any fund has gone back.", f"{season} has already been canceled."
        )
    paid = f"{season} has ended, and any fund is paid out."
    if action == "pay":
        return Outcome(services.pay_by_rank(actor=request.user, season_id=season.pk, **form.cleaned_data), paid)
    ended = services.end(actor=request.user, season_id=season.pk, **form.cleaned_data)
    waits = ended.status == Season.Status.CLOSED
    done = "The standings are final. Now schedule the final." if waits else paid
    return Outcome(not ended.is_repeat, done, f"{season} is already over.")
