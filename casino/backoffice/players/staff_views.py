from django.http import HttpResponse
from django.shortcuts import redirect, render

from casino.core.http.form_handling import posted
from casino.core.http.outcomes import report
from casino.core.http.refusals import refusal_as_form_error
from casino.membership.administration import set_role
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can, Role

from . import selectors
from .forms import RoleForm


@requires(Can.MANAGE_STAFF)
def staff(request: PlayerRequest) -> HttpResponse:
    form = RoleForm(posted(request))
    if form.is_valid():
        player, role, why = (form.cleaned_data[name] for name in ("username", "role", "why"))
        with refusal_as_form_error(form):
            changed = set_role(player_id=player.pk, role=role, why=why, actor=request.user)
            held = f"the {role} role" if role else "no role"
            report(request, changed, f"{player} now has {held}.", f"{player} already has {held}.")
            return redirect("lobby" if player == request.user and role != Role.MANAGER else "staff")
    return render(request, "backoffice/staff.html", {"form": form, "staff": selectors.staff()})
