"""How a page shows a refusal: on its form, as a message, or through its script. `NotAllowed` is always a 403."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from casino.core.db.errors import UNAVAILABLE, why_unavailable
from casino.core.db.prepared import Prepared
from casino.core.errors import Invalid, NotAllowed, Refused

from .outcomes import Outcome

M = TypeVar("M", bound=Model)


@contextmanager
def refusal_as_form_error(*forms: BaseForm, field: str | None = None) -> Iterator[None]:
    """Ends the block at a refusal. It is shown by the field that it names, or else by `field` of the first form."""
    try:
        yield
    except NotAllowed:
        raise
    except Invalid as refusal:
        for name, reasons in refusal.fields.items():
            owner = next((form for form in forms if name in form.fields), None)
            for reason in reasons:
                (owner or forms[0]).add_error(name if owner else field, reason)
    except Refused as refusal:
        forms[0].add_error(field, str(refusal))


@contextmanager
def refusal_as_message(request: HttpRequest, prefix: str = "") -> Iterator[None]:
    """Ends the block at a refusal, which is shown on the next page."""
    try:
        yield
    except NotAllowed:
        raise
    except Refused as refusal:
        messages.error(request, f"{prefix}{refusal}")


def outcome_as_json(do: Callable[[], Outcome]) -> JsonResponse:
    """Answers a page's script with the message that `do` returns, or with its refusal."""
    try:
        return JsonResponse({"refused": False, "message": do().message})
    except NotAllowed:
        raise
    except Refused as refusal:
        return JsonResponse({"refused": True, "message": str(refusal)})


class NotAllowedMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> None:
        if isinstance(error, NotAllowed):
            raise PermissionDenied(str(error)) from None


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's `handler500`, which it calls while handling the error."""
    if isinstance(error := sys.exception(), UNAVAILABLE):
        page = render_to_string("503.html", {"reason": why_unavailable(error), "sent_a_form": request.method == "POST"})
        return HttpResponse(page, status=503, headers={"Retry-After": "5"})
    return HttpResponse(render_to_string("500.html"), status=500)


def row_or_404(model: type[M], pk: int) -> M:
    for row in Prepared(lambda pk, model: model._default_manager.filter(pk=pk), pk, model=model):
        return cast(M, row)
    raise Http404
