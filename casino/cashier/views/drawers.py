"""Shifts: opening one, counting its drawer, and its report."""

from django.contrib import messages
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from casino.room.pages import page_of
from casino.room.views import go_back

from .. import selectors, shifts
from ..forms import CountForm, FillForm, OpeningForm
from ..models import Shift
from .forms import form_for, submitted
from .records import READERS


@requires(*READERS)
def all_shifts(request: PlayerRequest) -> HttpResponse:
    opening = form_for(request, OpeningForm, "open")
    if submitted(opening, shifts.open_shift, cashier=request.user):
        messages.success(request, "Your shift is open.")
        return go_back(request, "cashier")
    context = {
        "opening": opening,
        "may_open": request.user.can(Can.SELL_AND_REDEEM) and not selectors.open_shift_of(request.user.pk),
        "page": page_of(request, Shift.objects.select_related("cashier").order_by("-pk")),
    }
    return render(request, "cashier/shifts.html", context)


@requires(*READERS)
def shift(request: PlayerRequest, shift_id: int) -> HttpResponse:
    shown = get_object_or_404(Shift, pk=shift_id)
    counting, filling = form_for(request, CountForm, "count", round=shown.round), form_for(request, FillForm, "fill")
    if after := submitted(counting, shifts.count, shift_id=shown.pk, counter=request.user):
        if after.status == Shift.Status.CLOSED:
            messages.success(request, "The shift is closed.")
        return redirect(shown)
    if submitted(filling, shifts.fill, cashier=request.user):
        messages.success(request, "The cash is added to your drawer.")
        return redirect(shown)
    if counting.is_bound:
        counting.data["round"] = str(shown.round)  # type: ignore[index]
    receipts = selectors.latest_receipts().filter(shift=shown)
    context = {
        "shift": shown,
        "page": page_of(request, receipts),
        "counting": counting,
        "filling": filling,
        "filled": shown.fills.aggregate(total=Sum("amount"))["total"],
        "may_count": any(map(request.user.can, shifts.COUNTERS)),
        "counters": [count.counter for count in shown.counts.filter(round=shown.round).select_related("counter")],
    }
    if shown.status == Shift.Status.CLOSED:  # until then they would give the count away
        context["takings"] = selectors.takings(receipts)
        context["counts"] = shown.counts.select_related("counter").order_by("pk")
    return render(request, "cashier/shift.html", context)
