"""Helpers for a view that takes a form."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data. An empty POST binds the form too."""
    return request.POST if request.method == "POST" else None


def go_back(request: HttpRequest, otherwise: str) -> HttpResponse:
    """To the page that the form was on, if that is one of the room's."""
    back = request.POST.get("next", "")
    return redirect(back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else otherwise)
