from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from casino.core.formats import locales
from casino.core.http.edit_forms import editing
from casino.core.http.form_handling import posted
from casino.core.http.outcomes import report
from casino.core.http.refusals import refusal_as_form_error
from casino.membership.pages.views import SignupView
from casino.membership.services import needs_setup
from casino.membership.sign_in import two_factor
from casino.players.access import PlayerRequest, requires
from casino.players.middleware import browser_zone
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from .forms import RoomForm, SetupForm
from .services import change_room, set_up_room


@requires(Can.MANAGE_SETTINGS)
def room_settings(request: PlayerRequest) -> HttpResponse:
    with editing(request, Room):
        form = RoomForm(posted(request), instance=Room.current())
        if form.is_valid():
            with refusal_as_form_error(form):
                saved = change_room(actor=request.user, **form.cleaned_data)
                report(request, not saved.is_repeat, "The room's settings are saved.")
                return redirect("room_settings")
    return render(request, "backoffice/settings.html", {"form": form})


class SetupView(SignupView):
    template_name = "account/setup.html"

    def is_open(self) -> bool:
        return needs_setup()

    def closed(self) -> HttpResponse:
        return redirect("account_login")

    def get_form_class(self) -> type[SetupForm]:
        return SetupForm

    def get_initial(self) -> dict[str, str]:
        return {"code": self.request.GET.get("code", "")}

    def create(self, data: dict[str, Any]) -> Player:
        """Leads on to two-factor sign-in, which every page of the manager's needs."""
        chosen = {name: data[name] for name in SetupForm.SETTINGS} | {"time_zone": browser_zone(self.request) or "UTC"}
        chosen["locale"] = locales.of_browser(self.request) or locales.DEFAULT
        manager = set_up_room(username=data["username"], password=data["password1"], **chosen)
        two_factor.note_new_password(self.request)
        self.success_url = reverse("mfa_add_webauthn" if two_factor.passkeys_work(self.request) else "mfa_index")
        return manager
