"""The month's end: what is still open, and the pack."""

from collections.abc import Iterator, Mapping
from datetime import date
from itertools import islice
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from casino.accounting.exports import exported_days
from casino.accounting.month_end import pack
from casino.accounting.month_end.open_items import open_items
from casino.accounting.reports import periods
from casino.accounting.reports.base import download, names_field
from casino.cashier.services.shifts import may_count
from casino.core import formats
from casino.core.http.refusals import refusal_as_message
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can

from .exports import TO_DOWNLOAD, starting_download
from .forms import Query, format_field
from .reports import chosen_dates, period_page

MONTHS = 6  # offered as links


@requires(Can.READ_BOOKS)
def month_end(request: PlayerRequest) -> HttpResponse:
    """It opens on the last whole month, or on this one if the books began in it. A POST works as on the export page."""
    months = list(islice(_months(periods.period()), MONTHS))
    _, since, until = months[:2][-1]
    dates = request.GET.dict() if chosen_dates(request) else {"since": since, "until": until}
    form = Query(dates, {})
    order = _order(request.POST or {"export": exported_days.usual_format(), "names": True})
    context: dict[str, Any] = {"order": order, "presets": months}
    if request.POST and (asked := order.period()):
        with refusal_as_message(request):
            try:
                _record(request, order, asked, again="again" in request.POST)
            except exported_days.AlreadyExported as repeat:
                context["repeat"] = repeat
            else:
                query = {name: str(value) for name, value in order.cleaned_data.items() if value}
                request.session[TO_DOWNLOAD] = reverse("month_end_pack", query=query)
                messages.info(request, "The pack is being made, and will download in a moment.")
                return redirect(request.get_full_path())
    if period := form.period():
        closed = periods.closed_part(period)
        made = pack.reports(closed) if closed else []
        context |= {
            "open_items": [(item, request.user.can(item.needs)) for item in open_items(period)],
            "closed": closed,
            "reports": made,
            "checks": pack.checks(made),
        }
    return starting_download(request, period_page(request, "month_end", form, period, context))


@requires(Can.READ_BOOKS)
def download_pack(request: PlayerRequest) -> HttpResponseBase:
    order = _order({"export": exported_days.usual_format()} | request.GET.dict())
    if asked := order.period():
        with refusal_as_message(request):
            period = _record(request, order, asked, again=True)
            export, names = order.cleaned_data["export"], order.cleaned_data["names"]
            return download(request, pack.pack(period, export, names=names, blind=may_count(request.user)))
    for error in order.errors.get("export", ()):  # the page names any fault in the dates
        messages.error(request, str(error))
    return redirect(reverse("month_end") + chosen_dates(request))


def _order(data: Mapping[str, Any]) -> Query:
    return Query(data, {"export": format_field("Journal for"), "names": names_field()})


def _record(request: PlayerRequest, order: Query, asked: periods.Period, again: bool) -> periods.Period:
    """The pack's journal counts as exported, so that nobody imports its days twice."""
    export, names = order.cleaned_data["export"], order.cleaned_data["names"]
    period = pack.period_of(asked, export)
    exported_days.record(export=export, period=period, names=names, again=again, actor=request.user)
    return period


def _months(books: periods.Period) -> Iterator[tuple[str, str, str]]:
    """Each month's name and its first and last day, from this month back to the books' first."""
    last: date = books.until
    while last >= books.since:
        first = last.replace(day=1)
        yield formats.when(first, "month"), str(first), str(last)
        last = first - periods.DAY
