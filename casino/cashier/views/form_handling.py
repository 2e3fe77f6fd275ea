"""Binding the cashier's forms, calling their services and showing the outcome."""

from collections.abc import Callable
from typing import Any, TypeVar
from uuid import uuid4

from django.contrib import messages
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect

from casino.core.http.outcomes import report
from casino.core.http.refusals import refusal_as_form_error
from casino.players.access import PlayerRequest

from ..models import Approval, Fill, Receipt

F = TypeVar("F", bound=Form)

COUNTED_ONCE = "The form was sent twice, and counted once."


def form_for(request: PlayerRequest, kind: type[F], action: str = "", **initial: Any) -> F:
    """Bound if it was posted. Where a page has several forms, each one's button names its `action`."""
    posted = request.method == "POST" and request.POST.get("action", "") == action
    return kind(request.POST.copy() if posted else None, initial=initial, auto_id=f"{action or 'id'}_%s")


def submitted(form: Form, service: Callable[..., Any], **arguments: Any) -> Any:
    """Calls the service with a valid form's values. A refusal goes on the form, and then nothing is returned."""
    if not form.is_valid():
        return None
    values = {name: value.hex if name == "key" else value for name, value in form.cleaned_data.items()}
    with refusal_as_form_error(form):
        return service(**values, **arguments) or True
    form.data["key"] = str(uuid4())  # the next try is a new request
    return None


def show(request: PlayerRequest, outcome: Receipt | Fill | Approval) -> HttpResponse:
    if isinstance(outcome, Approval):
        waiting = "That needs a second person. Nothing moves until they approve it."
        ended = f"That request has already been {outcome.status}."
        messages.info(request, waiting if outcome.status == Approval.Status.PENDING else ended)
        return redirect("approvals")
    if isinstance(outcome, Fill):
        done = f"The {outcome.get_kind_display().lower()} is recorded."
        report(request, not outcome.is_repeat, done, f"{done} {COUNTED_ONCE}")
        return redirect(outcome.shift)
    done = f"Posted as receipt {outcome.number}."
    report(request, not outcome.is_repeat, done, f"{done} {COUNTED_ONCE}")
    return redirect(outcome)
