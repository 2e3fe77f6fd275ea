from django.http import HttpResponse
from django.shortcuts import redirect, render

from casino.core.http.edit_forms import editing
from casino.core.http.form_handling import posted
from casino.core.http.outcomes import report
from casino.core.http.refusals import refusal_as_form_error
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from casino.room.models import Room

from .forms import RoomForm
from .services import change_room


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
