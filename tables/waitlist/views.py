from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from casino.core.http.outcomes import Outcome, report
from casino.core.http.refusals import outcome_as_json, refusal_as_message
from casino.players.access import PlayerRequest

from . import services


@require_POST
def leave(request: PlayerRequest, table_id: int) -> HttpResponse:
    def do() -> Outcome:
        left = services.leave(table_id=table_id, player_id=request.user.pk)
        return Outcome(left, "You are no longer waiting for that table.", "You were not waiting for that table.")

    if not request.accepts("text/html"):  # a prompt, which is answered in place
        return outcome_as_json(do)
    with refusal_as_message(request):
        report(request, *do())
    return redirect("lobby")
