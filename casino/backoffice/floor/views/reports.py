"""The floor's reports: the charts, the flags and the state of the books."""

from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from casino.accounting.models import WHOLE_ROOM
from casino.backoffice.floor import flags, selectors, trends
from casino.backoffice.floor.forms import ChartFilter
from casino.backoffice.floor.models import Flag
from casino.clock import room_time
from casino.core import formats
from casino.core.charts import bar_chart
from casino.core.http.paging import page_of
from casino.live.feeds import Feed
from casino.ops.audit import background
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from casino.room.models import Room
from tables.selectors import tables

DAYS = 30
PAST = 10  # audits, or dismissed flags


@requires(Can.SEE_FLOOR)
def charts(request: PlayerRequest) -> HttpResponse:
    form = ChartFilter(request.GET)
    length, table_id = form.terms().get("days", DAYS), form.terms().get("table", WHOLE_ROOM)
    table = get_object_or_404(tables(), pk=table_id) if table_id else None
    today = Room.current().gaming_day(room_time.now())
    period = trends.DateRange(today - timedelta(days=length - 1), today)
    days = trends.by_day(period, table_id)
    totals, series = trends.in_all(period, days, table_id), zip(*days.values(), strict=True)
    labels = [formats.when(day, "day") for day in days]
    drawn = [bar_chart(values, labels.__getitem__) for values in series]
    context = {"form": form, "length": length, "table": table, "period": period, "days": list(days.items())[::-1]}
    context["charts"] = list(zip(trends.Figures._fields, totals, drawn, strict=True))
    if not table:
        page = page_of(request, trends.busiest(period))
        rows = trends.by_table(period, list(page))
        most = [max(column) for column in zip(*rows.values(), strict=True)]
        context |= {"page": page, "tables": [(each, list(zip(row, most, strict=True))) for each, row in rows.items()]}
    return render(request, "floor/charts.html", context)


@requires(Can.SEE_FLOOR)
def flag_list(request: PlayerRequest) -> HttpResponse:
    page = page_of(request, flags.open_flags())
    dismissed = Flag.objects.exclude(dismissed_at=None).select_related("dismissed_by").order_by("-dismissed_at")
    context = {"open": flags.with_players(list(page)), "dismissed": flags.with_players(list(dismissed[:PAST]))}
    return render(request, "floor/flags.html", {"page": page, **context})


def _books(request: HttpRequest) -> dict[str, Any]:
    return {"books": selectors.Books(), "audits": background.finished()[:PAST]}


BOOKS = Feed("books", "floor/books_feed.html", _books, needs=(Can.SEE_FLOOR,), seconds=2)


@requires(Can.SEE_FLOOR)
def floor_books(request: PlayerRequest) -> HttpResponse:
    return render(request, "floor/books.html", {"feed": BOOKS.embed(request)})
