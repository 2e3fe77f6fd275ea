from datetime import date
from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from casino.accounting import entries
from casino.accounting.models import DayClosing
from casino.accounting.reports import REPORTS, LiabilityProof, periods
from casino.accounting.reports.base import download
from casino.cashier.models import Receipt
from casino.cashier.services.shifts import may_count
from casino.core.http.refusals import refusal_as_message
from casino.ledger.models import JournalPosition
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from casino.players.selectors import usernames
from tables.models import Table
from tables.tournaments.models import Tournament

from . import formatting, search
from .forms import ENTRY_FILTERS, Query, ReportQuery

ROWS = 50


@requires(Can.READ_BOOKS)
def books(request: PlayerRequest) -> HttpResponse:
    """Shows what the room owes now, and links to each report for the chosen period."""
    form, ever = Query(request.GET, {}), periods.period()
    if not request.GET:
        form.data = {"since": max(ever.since, ever.until - 29 * periods.DAY)}
    context = {
        "open_day": ever.open_day,
        "owed": LiabilityProof(ever).totals(),
        "reports": [(each.slug, each.title, each.about) for each in REPORTS.values()],
        "closings": DayClosing.objects.select_related("day").order_by("-day")[:7],
    }
    return period_page(request, "books", form, form.period(), context)


@requires(Can.READ_BOOKS)
def report(request: PlayerRequest, report: str) -> HttpResponseBase:
    if not (kind := REPORTS.get(report)):
        raise Http404
    form = ReportQuery(request.GET, kind.filters)
    context: dict[str, Any] = {"report_title": kind.title, "report_about": kind.about, "nothing": kind.nothing}
    if period := form.period():
        shown = kind(period, blind=may_count(request.user), **form.chosen())
        if format := "csv" if "csv" in request.GET else form.cleaned_data["format"]:
            with refusal_as_message(request):
                return download(request, shown.file(format))
            page = {name: value for name, value in request.GET.items() if name not in ("csv", "format")}
            return redirect(f"{request.path}?{urlencode(page)}")
        rows, cursor = shown.page(form.cleaned_data["after"] or 0, ROWS)
        in_money = (form.cleaned_data["unit"] or kind.unit) == "money"
        context |= formatting.report_context(shown, rows, in_money) | {"next": cursor}
    return period_page(request, kind.template if period else "report", form, period, context)


@requires(Can.READ_BOOKS)
def journal(request: PlayerRequest) -> HttpResponse:
    """The latest first."""
    form, context = Query(request.GET, ENTRY_FILTERS), dict[str, Any]()
    if period := form.period():
        last = min(period.last, after - 1) if (after := form.cleaned_data["after"]) else period.last
        found = search.latest(period.first, last, ROWS + 1, **form.chosen())
        context = {
            "rows": _with_tables(formatting.described(found[:ROWS])),
            "next": found[ROWS:] and found[ROWS - 1].number,
        }
    return period_page(request, "entries", form, period, context)


@requires(Can.READ_BOOKS)
def entry(request: PlayerRequest, entry_number: int) -> HttpResponse:
    booked = get_object_or_404(JournalPosition.objects.select_related("entry__actor"), number=entry_number).entry
    [context] = formatting.described(entries.read(entry_number, entry_number))
    context |= {
        "actor": booked.actor,
        "chosen_dates": chosen_dates(request),
        "receipt": Receipt.objects.filter(entry=booked).first(),
        "tournament": Tournament.objects.filter(pk=booked.tournament_id or 0).first(),
    }
    return render(request, "accounting/entry.html", context)


def _with_tables(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    tables = Table.objects.only("name").in_bulk({row["entry"].table_id for row in rows} - {None})
    return [row | {"table": tables.get(row["entry"].table_id)} for row in rows]


def period_page(
    request: PlayerRequest, name: str, form: Query, period: periods.Period | None, context: dict[str, Any]
) -> HttpResponse:
    if period:
        player = form.cleaned_data.get("player")
        context = {
            "dates": f"?since={period.since}&until={period.until}",
            "chosen_dates": chosen_dates(request),
            "presets": _presets(period.open_day),
            "current_preset": (str(period.since) if form.cleaned_data["since"] else None, str(period.until)),
            "about": player and usernames([player]).get(player),
        } | context
    context |= {"form": form, "period": period}
    return render(request, f"accounting/{name}.html", context, status=200 if period else 400)


def chosen_dates(request: PlayerRequest) -> str:
    """The period that the reader chose, as a query for links onward. Without one, each page has its own default."""
    dates = {name: request.GET[name] for name in ("since", "until") if request.GET.get(name)}
    return f"?{urlencode(dates)}" if dates else ""


def _presets(today: date) -> list[tuple[str, str | None, str | None]]:
    yesterday, month_end = today - periods.DAY, today.replace(day=1) - periods.DAY
    spans = {
        "Today": (today, today),
        "Yesterday": (yesterday, yesterday),
        "This month": (today.replace(day=1), today),
        "Last month": (month_end.replace(day=1), month_end),
    }
    return [*((label, str(since), str(until)) for label, (since, until) in spans.items()), ("All", None, str(today))]
