"""The links that staff hand out."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from casino.core.http.form_handling import posted
from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.core.http.public_url import site_address
from casino.core.http.refusals import refusal_as_message
from casino.players import selectors
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can

from . import services
from .forms import InvitationForm


@requires(Can.MANAGE_PLAYERS)
def invitations(request: PlayerRequest) -> HttpResponse:
    form = InvitationForm(posted(request))
    if form.is_valid():
        made = services.invite(note=form.cleaned_data["note"], key=form.cleaned_data["key"].hex, actor=request.user)
        done = "Invitation made. Copy its link and send it to your guest."
        report(request, not made.is_repeat, done, "That form has already made its invitation.")
        return redirect("invitations")
    page = page_of(request, selectors.usable_invitations())
    return render(request, "players/invitations.html", {"form": form, "page": page, "site": site_address(request)})


@requires(Can.MANAGE_PLAYERS)
@require_POST
def revoke_invitation(request: PlayerRequest, invitation_id: int) -> HttpResponse:
    with refusal_as_message(request):
        revoked = services.revoke_invitation(invitation_id=invitation_id, actor=request.user)
        report(request, revoked, "Invitation revoked. Its link no longer works.")
    return redirect("invitations")


@requires(Can.MANAGE_PLAYERS)
@require_POST
def reset_link(request: PlayerRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=player_id)
    path = services.password_reset_path(player=player, actor=request.user)
    return render(request, "players/reset_link.html", {"player": player, "site": site_address(request), "path": path})
