"""Shifts: opening one, counting its drawer, and its report."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from casino.core.db.prepared import Prepared
from casino.core.http.form_handling import go_back
from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.ledger.models import Entry
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can

from .. import selectors
from ..models import Approval, Fill, Shift
from ..services import drawer_changes, shifts
from .form_handling import COUNTED_ONCE, form_for, show, submitted
from .forms import CountForm, FillForm, FloatForm, OpeningForm, ReturnForm
from .receipts import READERS


@requires(*READERS)
def all_shifts(request: PlayerRequest) -> HttpResponse:
    opening = form_for(request, OpeningForm, "open")
    if opened := submitted(opening, shifts.open_shift, actor=request.user):
        state = "is open" if opened.status == Shift.Status.OPEN else "has since ended"
        report(
            request,
            not opened.is_repeat,
            "Your shift is open.",
            f"That form has already opened a shift, which {state}.",
        )
        return go_back(request, "cashier")
    context = {
        "opening": opening,
        "may_open": request.user.can(Can.SELL_AND_REDEEM) and not selectors.open_shift_of(request.user.pk),
        "page": page_of(request, Prepared(lambda: selectors.shifts().select_related("cashier").order_by("-pk"))),
    }
    return render(request, "cashier/shifts.html", context)


@requires(*READERS)
def shift(request: PlayerRequest, shift_id: int) -> HttpResponse:
    shown = get_object_or_404(selectors.shifts(), pk=shift_id)
    counting, filling = form_for(request, CountForm, "count", round=shown.round), form_for(request, FillForm, "fill")
    if after := submitted(counting, shifts.count, shift_id=shown.pk, actor=request.user):
        done = "The shift is closed." if after.status == Shift.Status.CLOSED else "Your count is recorded."
        report(request, not after.is_repeat, done, "That count has already been recorded.")
        return redirect(shown)
    if added := submitted(filling, shifts.fill, actor=request.user):
        report(request, not added.is_repeat, "The cash is added to your drawer.", COUNTED_ONCE)
        return redirect(shown)
    returning, correcting = form_for(request, ReturnForm, "return"), form_for(request, FloatForm, "float")
    for form, service in [(returning, drawer_changes.return_cash), (correcting, drawer_changes.correct_float)]:
        if outcome := submitted(form, service, shift_id=shown.pk, actor=request.user):
            return show(request, outcome)
    if counting.is_bound:
        counting.data["round"] = str(shown.round)  # type: ignore[index]
    receipts = selectors.latest_receipts().filter(shift=shown)
    context = {
        "shift": shown,
        "page": page_of(request, receipts),
        "counting": counting,
        "filling": filling,
        "returning": returning,
        "correcting": correcting,
        "filled": shifts.total_of(shown, Fill.Kind.FILL),
        "returned": shifts.total_of(shown, Fill.Kind.RETURN),
        "waiting": selectors.waiting_on(shown),
        "approved": shown.approvals.filter(status=Approval.Status.APPROVED).order_by("pk"),
        "may_count": shifts.may_count(request.user),
        "counters": [count.counter for count in shown.counts.filter(round=shown.round).select_related("counter")],
    }
    if shown.status == Shift.Status.CLOSED:  # until then they would give the count away
        context["takings"] = selectors.takings(receipts)
        context["over_short"] = receipts.filter(kind=Entry.Kind.OVER_SHORT).first()
        context["counts"] = shown.counts.select_related("counter").order_by("pk")
    return render(request, "cashier/shift.html", context)
