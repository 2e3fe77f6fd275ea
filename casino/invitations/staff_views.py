from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from casino.core.db.prepared import Prepared
from casino.core.http.form_handling import go_back, posted
from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_message
from casino.core.http.server.public_url import site_address
from casino.membership import administration
from casino.membership.services import revoke_invitation
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can

from . import selectors, services
from .forms import ApprovalForm, InvitationForm


@requires(Can.MANAGE_PLAYERS)
def invitations(request: PlayerRequest) -> HttpResponse:
    asked = {"leads_to": request.GET["leads_to"]} if "leads_to" in request.GET else {}
    form = InvitationForm(posted(request), initial=asked)
    if form.is_valid():
        made = services.invite(actor=request.user, **form.terms())
        report(request, not made.is_repeat, "Your link is ready.", "That form has already made this link.")
        return redirect("invitation", made.pk)
    context = {
        "form": form,
        "page": page_of(request, selectors.invitations()),
        "waiting": Prepared(selectors.waiting)[: selectors.MOST_WAITING],
    }
    return render(request, "invitations/invitations.html", context)


@requires(Can.MANAGE_PLAYERS)
def invitation(request: PlayerRequest, invitation_id: int) -> HttpResponse:
    shown = get_object_or_404(selectors.invitations(), pk=invitation_id)
    context = {
        "invitation": shown,
        "site": site_address(request),
        "path": reverse("join", args=[shown.token]),
        "game": selectors.leads_to(shown),
        "page": page_of(request, Prepared(lambda pk: Player.objects.filter(invitation=pk).order_by("-pk"), shown.pk)),
        "waiting": Prepared(lambda pk: selectors.waiting().filter(invitation=pk), shown.pk)[: selectors.MOST_WAITING],
    }
    return render(request, "invitations/invitation.html", context)


@requires(Can.MANAGE_PLAYERS)
@require_POST
def revoke(request: PlayerRequest, invitation_id: int) -> HttpResponse:
    with refusal_as_message(request):
        revoked = revoke_invitation(invitation_id=invitation_id, actor=request.user)
        report(request, revoked, "The link is revoked. Those who came by it stay.")
    return redirect("invitations")


@requires(Can.MANAGE_PLAYERS)
@require_POST
def approve(request: PlayerRequest) -> HttpResponse:
    form = ApprovalForm(request.POST)
    if form.is_valid():
        asked = set(form.cleaned_data["players"])
        count = administration.approve(player_ids=asked, actor=request.user)
        rest = f" {len(asked) - count} had already been approved or declined." * (count < len(asked))
        done = f"{count} {'person is' if count == 1 else 'people are'} approved.{rest}"
        report(request, bool(count), done, "They have already been approved or declined.")
    else:
        messages.error(request, str(form.errors["players"][0]))
    return go_back(request, "invitations")
