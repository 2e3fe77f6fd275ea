from typing import Any

from django.conf import settings
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from casino.accounting.reports import periods
from casino.core.db.prepared import Prepared
from casino.core.http.edit_forms import editing
from casino.core.http.form_handling import posted
from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.notifications.push.models import Subscription
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can

from . import counting, panels, summary
from .figures import games, players
from .figures.totals import Totals, first_day
from .forms import SummaryForm, WindowForm
from .window import Window


@requires(Can.READ_BOOKS)
def overview(request: PlayerRequest) -> HttpResponse:
    form, window, context = _chosen(request)
    totals = Totals(window, form.began)
    nearby = max(window.since, min(window.until, window.today - periods.DAY))
    context |= {
        "totals": totals,
        "choices": window.choices(nearby),
        "earlier": window.before if window.since > form.began else None,
        "uncounted_since": counting.uncounted_since(),
        "summary": summary.ways_of(request.user),
    }
    if not totals.is_blank or context["uncounted_since"]:
        context |= {
            "compared": [
                panels.in_words(span, "date" if window.days > 300 else "day") for span in totals.compared or ()
            ],
            "tiles": panels.tiles(totals),
            "trend": panels.trend(totals),
            "hours": panels.busy_hours(totals),
            "players": panels.players(totals),
            "games": panels.scheduled_games(totals),
            "debts": panels.debts(totals),
        }
    return render(request, "overview/overview.html", context)


@requires(Can.READ_BOOKS)
def player_list(request: PlayerRequest) -> HttpResponse:
    _, window, context = _chosen(request)
    if (group := request.GET.get("group", "new")) not in players.GROUPS:
        raise Http404
    page = page_of(request, players.visits_of(group, window.so_far))
    ids = [visit.player_id for visit in page]
    people = {each.pk: each for each in Prepared(lambda ids: Player.objects.filter(pk__in=ids), ids)}
    rows = [(people[visit.player_id], visit) for visit in page]
    context |= {"group": group, "groups": players.GROUPS, "page": page, "rows": rows}
    return render(request, "overview/players.html", context)


@requires(Can.READ_BOOKS)
def game_list(request: PlayerRequest) -> HttpResponse:
    _, window, context = _chosen(request)
    period, series = periods.as_it_stands(*window.so_far), request.GET.get("series")
    page = page_of(request, [each for each in games.dates(period) if not series or each.series == series])
    rows = [(each, panels.entries_of(each, period.room)) for each in page]
    return render(request, "overview/games.html", context | {"page": page, "rows": rows, "series": series})


@requires(Can.READ_BOOKS)
def weekly_summary(request: PlayerRequest) -> HttpResponse:
    player = request.user
    with editing(request, Player, player.pk):
        form = SummaryForm(posted(request), initial={"ways": summary.ways_of(player)})
        if form.is_valid():
            ways = form.cleaned_data["ways"]
            done = "You will get the summary each Monday." if ways else "You will get no more summaries."
            report(request, summary.choose(player=player, ways=ways), done, "That is your choice already.")
            return redirect("weekly_summary")
    today = periods.period().open_day
    context = {
        "form": form,
        "example": summary.text(Window.weeks(today, today).before),
        "hour": summary.SENT_FROM,
        "room_has_mail": bool(settings.EMAIL_URL),
        "has_device": Subscription.objects.current().filter(player=player).exists(),
    }
    return render(request, "overview/summary.html", context)


def _chosen(request: PlayerRequest) -> tuple[WindowForm, Window, dict[str, Any]]:
    ever = periods.period()
    form = WindowForm(request.GET, first_day(ever), ever.open_day)
    window = form.window()
    days = panels.in_words((window.since, window.until), "date")
    return form, window, {"form": form, "window": window, "days": days}
