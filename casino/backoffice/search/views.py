from django.http import HttpResponse
from django.shortcuts import render

from casino.cashier.views.receipts import READERS
from casino.core.http.forms import SearchForm
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from tables.guests import lists_of

from . import selectors
from .terms import Terms


@requires(Can.SEE_PLAYERS)
def search(request: PlayerRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    context: dict[str, object] = {"form": form, "most": selectors.MOST}
    if text := form.terms().get("q"):
        terms, guest_of = Terms.read(text), lists_of(request.user.pk)
        context |= {
            "terms": terms,
            "players": selectors.players(terms),
            "receipts": selectors.receipts(terms) if any(map(request.user.can, READERS)) else [],
            "live_hands": selectors.live_hands(terms, guest_of),
            "hands": selectors.hands(terms, guest_of),
            "tables": selectors.tables(terms, guest_of),
        }
    return render(request, "backoffice/search.html", context)
