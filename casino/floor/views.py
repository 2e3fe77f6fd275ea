from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from casino.room.errors import Refused
from casino.room.forms import SearchForm
from casino.room.pages import page_of
from gameplay.services import void_hand
from tables import selectors, services
from tables.models import Table

from .forms import TableForm


@requires(Can.SEE_FLOOR)
def floor(request: PlayerRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    page = page_of(request, selectors.floor_tables(**form.terms()))
    return render(request, "floor/floor.html", {"form": form, "page": page})


@requires(Can.RUN_TABLES)
def table_settings(request: PlayerRequest, table_id: int | None = None) -> HttpResponse:
    table = None if table_id is None else get_object_or_404(selectors.tables(), pk=table_id)
    form = TableForm(request.POST if request.method == "POST" else None, table)
    if form.is_valid():
        try:
            if table:
                saved = services.change_table(table_id=table.pk, **form.cleaned_data)
                messages.success(request, f"{saved} is saved. New stakes apply from its next hand.")
            else:
                messages.success(request, f"{services.open_table(**form.cleaned_data)} is open.")
            return redirect("floor")
        except ValidationError as error:
            form.add_error(None, error)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "floor/table.html", {"form": form, "table": table})


@requires(Can.RUN_TABLES)
@require_POST
def table_action(request: PlayerRequest, table_id: int, action: str) -> HttpResponse:
    table = get_object_or_404(selectors.tables(), pk=table_id)
    try:
        match action:
            case "close":
                services.close_table(table_id=table_id)
                outcome = f"{table} is closed to new hands. Every stack goes back to its wallet."
            case "reopen":
                services.reopen_table(table_id=table_id)
                outcome = f"{table} is open."
            case "resume" | "void" if table.status != Table.Status.FROZEN:
                raise Refused(f"{table} is not frozen any more, so nothing was done.")
            case "resume":
                services.thaw_table(table_id=table_id)
                outcome = f"{table} has resumed. It will freeze again if the check still fails."
            case "void":
                void_hand(table_id=table_id, actor_id=request.user.pk)
                outcome = f"The hand at {table} is void, and its antes and bets are returned."
            case _:
                raise Http404
        messages.success(request, outcome)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("floor")
