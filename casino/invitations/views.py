"""The page that a link opens. Anyone who has the link can read it, so it names no person."""

from html import unescape
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import strip_tags

from casino.core import formats
from casino.core.http.server.public_url import site_address
from casino.membership.pages.views import SignupView
from casino.players.models import Invitation
from casino.room.models import Room
from tables.schedule.models import ScheduledGame
from tables.schedule.selectors import Listing

from . import selectors


class JoinView(SignupView):
    """A member who is signed in goes straight to the game, even if the link admits nobody more."""

    template_name = "invitations/join.html"

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self.invitation = Invitation.objects.filter(token=kwargs["token"]).first()
        self.game = selectors.leads_to(self.invitation) if self.invitation else None
        self.success_url = self.game and self.game.get_absolute_url()

    def is_open(self) -> bool:
        return Invitation.objects.usable().filter(token=self.kwargs["token"]).exists()

    def closed(self) -> HttpResponse:
        return render(self.request, "invitations/ended.html", {"login_url": self._login_url()}, status=410)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = {"site": site_address(self.request), "login_url": self._login_url()}
        about = _about(self.game) if self.game else {"summary": "You are invited to play high/low draw poker."}
        return {**super().get_context_data(**kwargs), **context, **about}

    def _login_url(self) -> str:
        """It comes back here, so that it gives nothing away about the game."""
        return reverse("account_login", query={"next": self.request.path})


def _about(game: Listing) -> dict[str, Any]:
    """Its time is the room's, since a chat fetches one preview for all its readers."""
    assert game.starts_at
    room = Room.current()
    start = formats.when(game.starts_at, "long_day, time", room.zone)
    city = room.time_zone.rpartition("/")[2].replace("_", " ")
    when = f"{start} UTC" if city == "UTC" else f"{start} ({city} time)"
    terms = render_to_string("schedule/terms.html", _setup(game))
    summary = f"{when} · {' '.join(unescape(strip_tags(terms)).split())}"
    return {"game": game, "when": when, "terms": terms, "summary": summary}


def _setup(game: Listing) -> dict[str, Any]:
    if not isinstance(game, ScheduledGame):
        return {"setup": game}
    return {"cash": game.series.is_cash, "setup": game.series.setup}
