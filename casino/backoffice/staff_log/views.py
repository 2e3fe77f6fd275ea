from django.http import HttpResponse
from django.shortcuts import render

from casino.core.db.prepared import Prepared
from casino.core.http.paging import page_in_one_pass, page_of
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can

from . import selectors, wording
from .forms import LogFilter


@requires(Can.READ_LOG)
def log(request: PlayerRequest) -> HttpResponse:
    form = LogFilter(request.GET)
    terms = form.terms()
    if "q" in terms:
        page = page_in_one_pass(request, selectors.log_entries(**terms).values("pk"))
        found = [row["pk"] for row in page]
        page.object_list = list(Prepared(lambda ids: selectors.log_entries().filter(pk__in=ids), found))
    else:
        page = page_of(request, Prepared(selectors.log_entries, **terms))
    about = Player.objects.filter(pk=terms["player"]).first() if "player" in terms else None
    context = {"form": form, "page": page, "rows": wording.rows(list(page), request.user), "about": about}
    return render(request, "backoffice/log.html", context)
