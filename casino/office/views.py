from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render

from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from casino.room.models import Room

from .forms import RoomForm
from .settings import change_room


@requires(Can.MANAGE_SETTINGS)
def room_settings(request: PlayerRequest) -> HttpResponse:
    form = RoomForm(request.POST if request.method == "POST" else None, instance=Room.current())
    if form.is_valid():
        try:
            change_room(actor=request.user, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, "The room's settings are saved.")
            return redirect("room_settings")
    return render(request, "office/settings.html", {"form": form})
