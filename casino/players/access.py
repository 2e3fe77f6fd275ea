"""Who may see a page or call a service. Templates ask `{% if can.run_tables %}`."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any, cast

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.contrib.auth import middleware
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from casino.core.db.prepared import Prepared
from casino.core.errors import NotAllowed

from .actors import Actor
from .models import Player
from .roles import Can

View = Callable[..., HttpResponseBase]
SECOND_FACTORS = (Authenticator.Type.TOTP, Authenticator.Type.WEBAUTHN)


class PlayerRequest(HttpRequest):
    """A request that has passed LoginRequiredMiddleware."""

    user: Player
    htmx: HtmxDetails


class LoginRequiredMiddleware(middleware.LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        """A filter reloads its page, which then leads to sign-in and back, and does not swap the sign-in form in."""
        if cast(PlayerRequest, request).htmx:
            return HttpResponseClientRefresh()
        return super().handle_no_permission(request, view_func)


def require(actor: Actor, capability: Can) -> None:
    """The check for services."""
    if not actor.can(capability):
        raise NotAllowed("Your role does not allow this.")


def outranks(actor: Actor, player: Player) -> bool:
    """Whether they may decide who gets into this account: by its password, its email address or its status."""
    return actor.can(Can.MANAGE_STAFF if player.is_staff else Can.MANAGE_PLAYERS)


def lacks_second_factor(player: Player) -> bool:
    return player.is_staff and not with_second_factor([player.pk])


def with_second_factor(staff_ids: Collection[int]) -> set[int]:
    """Those of these members of staff whom `requires` does not send to set one up."""
    if settings.DEMO:
        return set(staff_ids)
    return set(Prepared(_with_second_factor, staff_ids))


def _with_second_factor(staff_ids: Collection[int]) -> Any:
    return Authenticator.objects.filter(user__in=staff_ids, type__in=SECOND_FACTORS).values_list("user", flat=True)


def requires(*capabilities: Can) -> Callable[[View], View]:
    """The decorator for staff views: any one of these will do, with two-factor sign-in."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: PlayerRequest, *args: Any, **arguments: Any) -> HttpResponseBase:
            if not any(map(request.user.can, capabilities)):
                staff = request.user.is_staff
                raise NotAllowed("Your role does not allow this." if staff else "This page is for the room's staff.")
            if lacks_second_factor(request.user):
                return HttpResponseClientRefresh() if request.htmx else redirect("mfa_index")
            return view(request, *args, **arguments)

        return guarded

    return decorate
