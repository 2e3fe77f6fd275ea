"""The call for players, and the words that games and tournaments share."""

from collections.abc import Callable

from django.http import Http404, HttpResponse
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from casino.core import formats
from casino.core.http.form_handling import go_back
from casino.core.http.outcomes import Outcome, report
from casino.core.http.refusals import outcome_as_json, refusal_as_message
from casino.players.access import PlayerRequest

from . import calls
from .answers import Answered
from .models import Choice, Occasion


def answer(
    request: PlayerRequest,
    occasion: Occasion,
    action: str,
    give: Callable[[Choice], Answered],
    *,
    joined: str,
    left: str,
) -> HttpResponse:
    """`joined` and `left` say what came of taking a place, and of giving one up."""
    if action not in Choice.values:
        raise Http404
    choice = Choice(action)
    with refusal_as_message(request):
        changed, gave_up_place = give(choice)
        result = joined if choice == Choice.IN else left * gave_up_place
        said = f"said {choice.label} to {occasion}."
        report(request, changed, f"You {said} {result}".strip(), f"You had already {said}")
    return go_back(request, occasion.get_absolute_url())


def nudge(request: PlayerRequest, occasion: Occasion, send: Callable[[], int]) -> HttpResponse:
    with refusal_as_message(request):
        count = send()
        report(request, bool(count), f"{_players(count)} been nudged.", f"{occasion} has already had its one nudge.")
    return go_back(request, occasion.get_absolute_url())


@require_POST
def call_for_players(request: PlayerRequest, table_id: int) -> HttpResponse:
    """The table's page asks for JSON, and the floor's is led back to itself."""

    def call() -> Outcome:
        return Outcome(True, f"{_players(calls.call_for_players(table_id=table_id, caller=request.user))} been called.")

    if not request.accepts("text/html"):
        return outcome_as_json(call)
    with refusal_as_message(request):
        report(request, *call())
    return go_back(request, "lobby")


def _players(count: int) -> str:
    return f"{formats.number(count)} player{pluralize(count, ' has,s have')}"
