"""Importing players, and their first passwords."""

from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from casino.core import formats
from casino.core.http.downloads import attachment
from casino.core.http.outcomes import report
from casino.core.http.refusals import refusal_as_form_error
from casino.core.http.server.public_url import site_address
from casino.core.spreadsheets import CSV
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can

from ..imports import first_passwords, services
from ..imports import plan as planning
from ..imports.reading import sheets, xlsx_archive
from ..models import Import
from .forms import ImportForm

PAGE_SIZE = 100


@requires(Can.BAR_PLAYERS)
def import_players(request: PlayerRequest) -> HttpResponse:
    """The browser sends the file again to turn a page or confirm it, so the room never keeps a copy."""
    form, plan = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm(), None
    if form.is_valid():
        with refusal_as_form_error(form, field="file"):
            plan = planning.make(form.cleaned_data["file"])
            if form.cleaned_data["digest"] == plan.digest and not plan.errors:
                moved = services.carry_out(plan, actor=request.user)
                report(request, bool(moved), "The players are imported.", "They had already been imported.")
                return HttpResponseClientRefresh() if request.htmx else redirect("import_players")
        if form.errors:
            plan = None
    context = {
        "form": form,
        "plan": plan,
        "page": plan and Paginator(plan.errors or plan.preview(), PAGE_SIZE).get_page(request.POST.get("page")),
        "limits": {
            "bytes": sheets.MAX_BYTES,
            "megabytes": sheets.MAX_BYTES // xlsx_archive.MB,
            "rows": sheets.MAX_ROWS,
        },
        "imports": Import.objects.select_related("actor").order_by("-pk")[:10],
        "without_password": first_passwords.without_password().count,
        "link_days": first_passwords.LINK_LIFE.days,
        "can_mail": first_passwords.can_mail(),
        "site": site_address(request),
    }
    return render(request, "cashier/import.html", context)


@requires(Can.BAR_PLAYERS)
@require_POST
def welcome_links(request: PlayerRequest) -> HttpResponse:
    if request.POST.get("action") == "mail" and first_passwords.can_mail():
        mailed = first_passwords.mail_links(actor=request.user)
        nobody = "No link was mailed. Each of them has no address, or has been sent one today."
        report(request, bool(mailed), f"Links are on their way to {formats.number(mailed)} of them.", nobody)
        return redirect("import_players")
    links = first_passwords.links_csv(site=site_address(request), actor=request.user)
    return HttpResponse(links, content_type=CSV, headers=attachment("first-passwords.csv"))


@login_not_required
def choose_password(request: HttpRequest, token: str) -> HttpResponse:
    if not (page := first_passwords.password_page(token)):
        return render(request, "cashier/link_expired.html", {"days": first_passwords.LINK_LIFE.days})
    return redirect(page)
