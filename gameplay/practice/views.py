from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from casino.core.http.refusals import refusal_as_message
from casino.players.access import PlayerRequest
from gameplay.engine import LIMITS, NO_LIMIT, VARIANTS, Category, Variant
from tables.models import Table

from . import services

# An example of each high hand, from the top.
LADDER = {
    Category.FIVE_ACES: "As Ah Ad Ac Jk",
    Category.STRAIGHT_FLUSH: "9h 8h 7h 6h 5h",
    Category.FOUR_OF_A_KIND: "Qs Qh Qd Qc 4s",
    Category.FULL_HOUSE: "Js Jh Jc 6d 6s",
    Category.FLUSH: "Kd Jd 8d 5d 2d",
    Category.STRAIGHT: "Tc 9d 8s 7h 6c",
    Category.THREE_OF_A_KIND: "7s 7h 7c Kd 2s",
    Category.TWO_PAIR: "Ks Kh 5c 5d 9s",
    Category.PAIR: "Th Ts Ac 6d 3s",
    Category.HIGH_CARD: "As Qd 9c 5h 3c",
}


@require_POST
def start(request: PlayerRequest, game: str) -> HttpResponse:
    with refusal_as_message(request):
        limit = LIMITS.get(request.POST.get("limit", ""), NO_LIMIT)
        return redirect(services.start(player_id=request.user.pk, game=_variant(game).code, limit=limit))
    return redirect("lobby")


def rules(request: PlayerRequest, game: str, table: Table | None = None) -> HttpResponse:
    ladder = {category.name.replace("_", " ").capitalize(): cards for category, cards in LADDER.items()}
    others = [other for other in VARIANTS.values() if other.code != game]
    context = {"variant": _variant(game), "others": others, "table": table, "ladder": ladder}
    return render(request, "practice/rules.html", context)


def table_rules(request: PlayerRequest, table_id: int) -> HttpResponse:
    table = get_object_or_404(Table.objects.defer("state"), pk=table_id)
    return rules(request, table.game, table)


def _variant(game: str) -> Variant:
    if game not in VARIANTS:
        raise Http404
    return VARIANTS[game]
