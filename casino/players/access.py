"""Who may see a page."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib.auth import middleware
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from .models import Player


class PlayerRequest(HttpRequest):
    """A request that has passed LoginRequiredMiddleware."""

    user: Player
    htmx: HtmxDetails


class LoginRequiredMiddleware(middleware.LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        """A poll reloads its page, which then leads to sign-in and back, and does not swap the sign-in form in."""
        if cast(PlayerRequest, request).htmx:
            return HttpResponseClientRefresh()
        return super().handle_no_permission(request, view_func)


def staff_only(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: PlayerRequest, **arguments: Any) -> HttpResponse:
        if not request.user.is_staff:
            raise PermissionDenied("This page is for the room's staff.")
        return view(request, **arguments)

    return guarded
