from django.http import HttpResponse
from django.shortcuts import render

from casino.core.http.paging import page_of
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can

from . import selectors, wording
from .forms import LogFilter


@requires(Can.READ_LOG)
def log(request: PlayerRequest) -> HttpResponse:
    form = LogFilter(request.GET)
    terms = form.terms()
    page = page_of(request, selectors.log_entries(**terms))
    about = Player.objects.filter(pk=terms.get("player", 0)).first()
    context = {"form": form, "page": page, "rows": wording.rows(list(page), request.user), "about": about}
    return render(request, "backoffice/log.html", context)
