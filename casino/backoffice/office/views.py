from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from casino.core.http.form_handling import posted
from casino.core.http.pages import page_of
from casino.core.http.refusals import refusal_as_form_error
from casino.membership.administration import set_role
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can, Role
from casino.room.models import Room

from . import selectors
from .forms import LogFilter, RoleForm, RoomForm
from .settings import change_room


@requires(Can.MANAGE_SETTINGS)
def room_settings(request: PlayerRequest) -> HttpResponse:
    form = RoomForm(posted(request), instance=Room.current())
    if form.is_valid():
        with refusal_as_form_error(form):
            change_room(actor=request.user, **form.cleaned_data)
            messages.success(request, "The room's settings are saved.")
            return redirect("room_settings")
    return render(request, "office/settings.html", {"form": form})


@requires(Can.MANAGE_STAFF)
def staff(request: PlayerRequest) -> HttpResponse:
    form = RoleForm(posted(request))
    if form.is_valid():
        player, role, why = (form.cleaned_data[name] for name in ("username", "role", "why"))
        with refusal_as_form_error(form):
            set_role(player_id=player.pk, role=role, why=why, actor=request.user)
            messages.success(request, f"{player} now has {f'the {role} role' if role else 'no role'}.")
            return redirect("lobby" if player == request.user and role != Role.MANAGER else "staff")
    return render(request, "office/staff.html", {"form": form, "staff": selectors.staff()})


@requires(Can.READ_LOG)
def log(request: PlayerRequest) -> HttpResponse:
    form = LogFilter(request.GET)
    terms = form.terms()
    page = page_of(request, selectors.log_entries(**terms))
    about = Player.objects.filter(pk=terms.get("player", 0)).first()
    context = {"form": form, "page": page, "rows": selectors.log_rows(list(page)), "about": about}
    return render(request, "office/log.html", context)
