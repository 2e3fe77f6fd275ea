"""The pages that every player may open, and the one that a shared link opens."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.text import slugify

from casino.core.http.downloads import attachment
from casino.core.http.paging import page_in_one_pass, page_of
from casino.core.http.refusals import row_or_404
from casino.core.http.server.public_url import site_address
from casino.core.spreadsheets import BOM, CSV, to_csv
from casino.players.access import PlayerRequest
from casino.players.roles import Can
from tables.tournaments.models import Season, Tournament

from . import export, selectors, services
from .overview import Overview


def seasons(request: PlayerRequest) -> HttpResponse:
    found = Season.objects.annotate(played=Count("events", filter=Q(events__status=Tournament.Status.FINISHED)))
    return render(request, "seasons/list.html", {"page": page_of(request, found.order_by("-pk"))})


def season(request: PlayerRequest, season_id: int) -> HttpResponse:
    found = row_or_404(Season, season_id)
    context = _standings(request, found) | {"to_come": selectors.to_come(found)[:3]}
    if request.user.can(Can.RUN_TOURNAMENTS):
        context |= {"terms": services.ending_terms(found), "site": site_address(request)}
    return render(request, "seasons/season.html", context)


@login_not_required
def shared(request: HttpRequest, share_token: str) -> HttpResponse:
    """It shows usernames, places and points, and no chips."""
    found = get_object_or_404(Season, share_token=share_token)
    return render(request, "seasons/shared.html", _standings(request, found) | {"is_shared": True})


def download(request: PlayerRequest, season_id: int) -> HttpResponse:
    found = row_or_404(Season, season_id)
    return HttpResponse(
        BOM + to_csv(export.rows(found)), CSV, headers=attachment(f"{slugify(found.name) or 'season'}.csv")
    )


def all_time(request: PlayerRequest) -> HttpResponse:
    page = page_in_one_pass(request, selectors.all_time())
    details = selectors.details_of([row["player"] for row in page])
    return render(
        request, "seasons/all_time.html", {"page": page, "rows": [row | details[row["player"]] for row in page]}
    )


def _standings(request: HttpRequest, season: Season) -> dict[str, Any]:
    asked = request.GET.get("player", "")[:15]
    overview = Overview(season, int(asked) if asked.isascii() and asked.isdigit() else request.user.pk)
    page = page_of(request, overview.lines)
    return {"season": season, "overview": overview, "page": page, "rows": overview.rows(page)}
