"""The export page, its downloads and its settings."""

from datetime import date
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from casino.accounting import chart_of_accounts
from casino.accounting.exports import EXPORTS, exported_days, period_of
from casino.accounting.models import ChartOfAccounts, DayClosing, Exported
from casino.accounting.reports import periods
from casino.accounting.reports.base import download, names_field
from casino.core.http.edit_forms import editing
from casino.core.http.form_handling import posted
from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_form_error, refusal_as_message
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can

from .forms import ChartOfAccountsForm, Query, format_field
from .reports import chosen_dates, period_page

TO_DOWNLOAD = "export_to_download"  # in the session


@requires(Can.READ_BOOKS)
def exports(request: PlayerRequest) -> HttpResponse:
    """A POST records the export and redirects here, and the page then starts the download."""
    books, files = periods.period(), Exported.objects.select_related("by").order_by("-pk")
    usual, chosen = exported_days.usual_format(), chosen_dates(request)
    asked = {"export": usual} | ({} if chosen else _new_days(usual, books)) | request.GET.dict()
    form = Query(request.POST or asked, {"export": format_field("Format"), "names": names_field()})
    period, context = form.period(), dict[str, Any]()
    if request.POST and period:
        with refusal_as_form_error(form):
            try:
                return _export(request, form, period)
            except exported_days.AlreadyExported as repeat:
                context["repeat"] = repeat
    context |= {
        "formats": [_format(slug, books) for slug in EXPORTS],
        "renamed": period and _renamed(period.closed_dates),
        "page": page_of(request, files),
        "other_days": bool(chosen or form.errors),
    }
    return starting_download(request, period_page(request, "exports", form, period, context))


def starting_download(request: PlayerRequest, page: HttpResponse) -> HttpResponse:
    """Has the page start the download that the POST before it asked for, if there was one."""
    if address := request.session.pop(TO_DOWNLOAD, None):
        page["Refresh"] = f"0; url={address}"
    return page


@requires(Can.READ_BOOKS)
def export(request: PlayerRequest, export: str) -> HttpResponseBase:
    if export not in EXPORTS:
        raise Http404
    form = Query(request.GET, {"names": names_field()})
    if form.period():
        with refusal_as_message(request):
            since, until, names = (form.cleaned_data[name] for name in ("since", "until", "names"))
            period = period_of(export, since, until)
            exported_days.record(export=export, period=period, names=names, again=True, actor=request.user)
            return download(request, EXPORTS[export].write(period, names))
    return redirect(reverse("exports", query=request.GET.dict() | {"export": export}))


@requires(Can.MANAGE_SETTINGS)
def export_accounts(request: PlayerRequest) -> HttpResponse:
    with editing(request, ChartOfAccounts):
        form = ChartOfAccountsForm(posted(request))
        if form.is_valid():
            changed = chart_of_accounts.change(actor=request.user, **form.cleaned_data)
            report(request, changed, "Saved. New days are offered with these names and codes.")
            return redirect(reverse("exports") + chosen_dates(request))
    return render(request, "accounting/accounts.html", {"form": form, "chosen_dates": chosen_dates(request)})


def _new_days(export: str, books: periods.Period) -> dict[str, Any]:
    """The days that this format has yet to export, or else the last closed day."""
    last = max(books.since, books.open_day - periods.DAY)
    days = exported_days.next_days(exported_days.exported(export), books)
    return (days or exported_days.DayRun(last, last))._asdict()


def _export(request: PlayerRequest, form: Query, asked: periods.Period) -> HttpResponse:
    """A format that takes only closed days gets those of the period."""
    export, names, again = form.cleaned_data["export"], form.cleaned_data["names"], "again" in request.POST
    period = period_of(export, asked.since, asked.until if asked.closed else None)
    file = exported_days.record(export=export, period=period, names=names, again=again, actor=request.user)
    request.session[TO_DOWNLOAD] = file.get_absolute_url()
    cut = f" It ends before {exported_days.DayRun(asked.until, asked.until)}, which is still open."
    said = f"Your download is starting.{cut if period.until < asked.until else ''}"
    messages.info(request, f"{said} If it does not start, find it under Exported so far.")
    if "new_days" in request.POST:
        return redirect(reverse("exports") + chosen_dates(request))
    return redirect(reverse("exports", query={"since": str(asked.since), "until": str(asked.until), "export": export}))


def _format(slug: str, books: periods.Period) -> dict[str, Any]:
    runs = exported_days.exported(slug)
    days = exported_days.next_days(runs, books)
    renamed = days and EXPORTS[slug].closed_only and _renamed(days)
    return {"slug": slug, "export": EXPORTS[slug], "exported": runs, "next": days, "renamed": renamed}


def _renamed(dates: tuple[date, date]) -> bool:
    """Whether any of these days closed under other accounts than today's."""
    charts = DayClosing.objects.filter(day__date__range=dates).values_list("chart_of_accounts", flat=True).distinct()
    today = chart_of_accounts.current()
    return any(chart_of_accounts.DEFAULTS | each | {"date_format": today["date_format"]} != today for each in charts)
