"""How a view takes a form in, and says why the room refused it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from casino.core.errors import Refused


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data. An empty POST binds the form too."""
    return request.POST if request.method == "POST" else None


@contextmanager
def refusal_on(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """A refusal ends the block, and becomes an error of the form."""
    try:
        yield
    except ValidationError as error:
        form.add_error(field, error)
    except Refused as refusal:
        form.add_error(field, str(refusal))


@contextmanager
def refusal_told(request: HttpRequest) -> Iterator[None]:
    """A refusal ends the block, and is shown on the next page."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))


def go_back(request: HttpRequest, otherwise: str) -> HttpResponse:
    """To the page that the form was on, if that is one of the room's."""
    back = request.POST.get("next", "")
    return redirect(back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else otherwise)
