"""The floor's forms: a table's settings, and an announcement."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from casino.backoffice.floor.forms import AnnouncementForm, TableForm
from casino.core.http.edit_forms import editing
from casino.core.http.form_handling import posted
from casino.core.http.outcomes import report
from casino.core.http.refusals import refusal_as_form_error
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from gameplay.chat import announcements
from tables import selectors, services
from tables.models import Table


@requires(Can.RUN_TABLES)
def table_settings(request: PlayerRequest, table_id: int | None = None) -> HttpResponse:
    with editing(request, Table, table_id):
        table = None if table_id is None else get_object_or_404(selectors.tables(), pk=table_id)
        form = TableForm(posted(request), table)
        if form.is_valid():
            settings = dict(form.cleaned_data)
            why = settings.pop("why")
            with refusal_as_form_error(form):
                if not table:
                    opened = services.open_table(actor=request.user, **settings)
                    messages.success(request, f"{opened} is open.")
                    return redirect(opened.guest_list or "floor")
                saved = services.change_table(table_id=table.pk, actor=request.user, why=why, **settings)
                report(request, not saved.is_repeat, _saved(saved))
                return redirect(table.floor_url)
    return render(request, "floor/settings.html", {"form": form, "table": table})


def _saved(table: Table) -> str:
    if not (waiting := selectors.count_yet_to_accept(table)):
        return f"{table} is saved. New stakes apply from its next hand."
    players = f"{waiting} seated player{pluralize(waiting)}"
    return f"{table} is saved. From its next hand, {players} will sit out until they accept the new terms."


@requires(Can.RUN_TABLES)
def announce(request: PlayerRequest, table_id: int | None = None) -> HttpResponse:
    table = None if table_id is None else get_object_or_404(selectors.tables(), pk=table_id)
    form = AnnouncementForm(posted(request))
    if form.is_valid():
        with refusal_as_form_error(form):
            made = announcements.announce(actor=request.user, table_id=table_id, **form.cleaned_data)
            report(request, made, f"It is announced to {table or 'the room'}.", "That has already been announced.")
            return redirect(table.floor_url if table else "floor")
    return render(request, "floor/announce.html", {"form": form, "table": table})
