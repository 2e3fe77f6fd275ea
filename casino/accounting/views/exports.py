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
from casino.accounting.reports.base import choice_field, download, names_field
from casino.core.errors import Refused
from casino.core.http.edit_forms import editing
from casino.core.http.form_handling import posted
from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_form_error, refusal_as_message
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can

from .forms import ChartOfAccountsForm, Query
from .reports import period_page

FILTERS = {
    "export": choice_field([(slug, each.title) for slug, each in EXPORTS.items()], "Choose a format"),
    "names": names_field(),
}
TO_DOWNLOAD = "export_to_download"  # in the session


@requires(Can.READ_BOOKS)
def exports(request: PlayerRequest) -> HttpResponse:
    """A POST records the export and redirects here, and the page then starts the download."""
    books, files = periods.period(), Exported.objects.select_related("by").order_by("-pk")
    asked = request.POST or (request.GET if request.GET.keys() - {"page"} else None)
    form = Query(asked or _suggested(files.first(), books), FILTERS)
    period, context = form.period(), dict[str, Any]()
    if request.POST and period:
        with refusal_as_form_error(form):
            try:
                request.session[TO_DOWNLOAD] = _record(request, form).get_absolute_url()
                messages.info(request, "Your download is starting. If it does not, find it under Exported so far.")
                return redirect("exports")
            except exported_days.AlreadyExported as repeat:
                context["repeat"] = repeat
    context |= {
        "formats": [_format(slug, books) for slug in EXPORTS],
        "renamed": period and _renamed(period.closed_dates),
        "page": page_of(request, files),
        "other_days": bool(asked) and "repeat" not in context,
    }
    response = period_page(request, "exports", form, period, context)
    if address := request.session.pop(TO_DOWNLOAD, None):
        response["Refresh"] = f"0; url={address}"
    return response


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
    return redirect(reverse("exports", query=request.GET))


@requires(Can.MANAGE_SETTINGS)
def export_accounts(request: PlayerRequest) -> HttpResponse:
    with editing(request, ChartOfAccounts):
        form = ChartOfAccountsForm(posted(request))
        if form.is_valid():
            changed = chart_of_accounts.change(actor=request.user, **form.cleaned_data)
            report(
                request, changed, "Saved. The date format applies at once, and the rest to days that close from now on."
            )
            return redirect("exports")
    return render(request, "accounting/accounts.html", {"form": form})


def _suggested(latest: Exported | None, books: periods.Period) -> dict[str, Any]:
    """The format that was used last and its new days, or else the last closed day."""
    days = exported_days.next_days(exported_days.exported(latest.export) if latest else [], books)
    last = max(books.since, books.open_day - periods.DAY)
    return (days or exported_days.DayRun(last, last))._asdict() | {"export": latest and latest.export}


def _record(request: PlayerRequest, form: Query) -> Exported:
    export, since, until, names = (form.cleaned_data[name] for name in ("export", "since", "until", "names"))
    if not export:
        raise Refused("Choose a format.")
    period, again = period_of(export, since, until), "again" in request.POST
    return exported_days.record(export=export, period=period, names=names, again=again, actor=request.user)


def _format(slug: str, books: periods.Period) -> dict[str, Any]:
    runs = exported_days.exported(slug)
    days = exported_days.next_days(runs, books)
    renamed = days and EXPORTS[slug].closed_only and _renamed(days)
    return {"slug": slug, "export": EXPORTS[slug], "exported": runs, "next": days, "renamed": renamed}


def _renamed(dates: tuple[date, date]) -> bool:
    """Whether any of these days closed under other accounts than today's."""
    charts = DayClosing.objects.filter(day__date__range=dates).values_list("chart_of_accounts", flat=True).distinct()
    today = chart_of_accounts.current()
    return any(each | {"date_format": today["date_format"]} != today for each in charts)
