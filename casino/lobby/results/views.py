"""A player's results and statements. The staff's pages about a player use the same functions."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from casino.core import formats
from casino.core.charts import line_chart
from casino.core.errors import Refused
from casino.core.http.forms import DayField
from casino.core.http.refusals import refusal_as_message
from casino.ledger.selectors import statement
from casino.players.access import PlayerRequest
from casino.players.models import Player
from gameplay.history import downloads, selectors
from gameplay.history.forms import YEARS, ResultFilter
from tables.models import Table

from . import money, statement_file

LATEST = 10_000  # hands in the graph, unless the player asks for all


class StatementQuery(forms.Form):
    since = DayField(label="From", required=False, validators=YEARS)
    until = DayField(label="To", required=False, validators=YEARS)
    format = forms.ChoiceField(required=False, choices=[("csv", "CSV"), ("xlsx", "Excel")])


def results(request: PlayerRequest) -> HttpResponse:
    form = ResultFilter(request.GET)
    terms: dict[str, Any] = {"kind": Table.Kind.CASH} | form.terms()
    found = selectors.results(selectors.hands_of(request.user.pk, **terms), None if "all" in request.GET else LATEST)
    chart = found.hands and line_chart(found.running, lambda hand: f"Hand {formats.number(hand)}" if hand else "Start")
    context = {"form": form, "kind": terms["kind"], "results": found, "chart": chart}
    context["is_whole"] = terms["kind"] == Table.Kind.CASH and not terms.keys() & {"q", "game"}  # every cash hand
    return render(request, "results/own.html", context | money_context(request.user, terms))


def own_statement(request: PlayerRequest) -> HttpResponseBase:
    return send_statement(request, request.user) or redirect("results")


def money_context(player: Player, dates: Mapping[str, Any]) -> dict[str, Any]:
    """For results/money.html."""
    try:
        found = money.of(player.pk, dates.get("since"), dates.get("until"))
    except Refused as refusal:
        return {"no_period": str(refusal)}
    today = found.period.open_day
    first = statement(player.pk).values_list("entry__position__day", flat=True).last()
    return {
        "money": found,
        "presets": _presets(today),
        "years": range(today.year, first.year - 1, -1) if first else (),
    }


def send_statement(request: PlayerRequest, player: Player) -> HttpResponseBase | None:
    """None if there is no file, with a message that says why."""
    form = StatementQuery(request.GET)
    if not form.is_valid():
        messages.error(request, "Nothing was downloaded, because a date or the format is wrong.")
        return None
    asked = form.cleaned_data
    with refusal_as_message(request):
        found = money.of(player.pk, asked["since"], asked["until"])
        return downloads.send(request, statement_file.file_of(player, found, asked["format"] or "csv"))
    return None


def _presets(today: date) -> list[tuple[str, str | None, str | None]]:
    month_end = today.replace(day=1) - timedelta(days=1)
    return [
        ("All time", None, None),
        ("This month", str(today.replace(day=1)), None),
        ("Last month", str(month_end.replace(day=1)), str(month_end)),
        ("This year", str(today.replace(month=1, day=1)), None),
    ]
