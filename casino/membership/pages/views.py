"""Signing up and signing in, and a player's own account."""

from typing import Any

from allauth.account import views as allauth
from allauth.account.utils import complete_signup, perform_login
from allauth.mfa.base import views as mfa
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.decorators import method_decorator

from casino.core.http.edit_forms import editing
from casino.core.http.form_handling import posted
from casino.core.http.outcomes import report
from casino.core.http.refusals import refusal_as_form_error
from casino.live.feeds import Feed
from casino.notifications.push import devices
from casino.players.access import PlayerRequest
from casino.players.models import Invitation, Player
from casino.room.models import Room

from .. import email_confirmation, services
from ..administration import set_details
from ..sign_in.allauth_adapter import APPLICANT
from .forms import ApplicationForm, OwnDetailsForm, SignupForm


@login_not_required
def sign_in(request: HttpRequest) -> Any:
    _drop_unfinished_sign_in(request)
    _note_other_sign_in(request, request.POST.get("login"))
    return allauth.login(request) if Player.objects.exists() else redirect("setup")


@login_not_required
def sign_out(request: HttpRequest) -> Any:
    if request.method == "POST":
        devices.on_sign_out(request)  # even if the session has lapsed, when allauth does nothing
    return allauth.logout(request)


def _drop_unfinished_sign_in(request: HttpRequest) -> None:
    """Drops a sign-in or a reset that somebody left half done in this browser, which allauth would lead back to."""
    if request.user.is_anonymous:
        request.session.flush()


def _note_other_sign_in(request: HttpRequest, typed_name: str | None) -> None:
    """allauth leads whoever is signed in past its forms. One who typed another name must not think that it took."""
    if typed_name and (name := request.user.get_username()) and typed_name.strip().lower() != name.lower():
        messages.info(request, f"You are already signed in as {name}. To use another account, sign out first.")


@login_not_required
def enter_code(request: HttpRequest) -> Any:
    response = mfa.authenticate(request)
    if request.method == "POST" and response.get("Location") == reverse("account_login"):
        messages.info(
            request, "That sign-in timed out, or was started again in another tab. Enter your password again."
        )
    return response


def _application(request: HttpRequest, player_id: int) -> dict[str, Any]:
    return {"is_waiting": Player.objects.filter(pk=player_id, status=Player.Status.PENDING).exists()}


APPLICATION = Feed("application", "account/application.html", _application, public=True, by_zone=False, seconds=2)


@login_not_required
def awaiting_approval(request: HttpRequest) -> Any:
    """Whoever was sent here with the right password goes on without it, once they are approved."""
    if APPLICANT not in request.session or request.user.is_authenticated:
        return redirect("account_login")
    player_id, auth_hash, destination = request.session[APPLICANT]
    player = Player.objects.get(pk=player_id)
    if player.status == Player.Status.PENDING:
        return render(request, "account/awaiting_approval.html", {"feed": APPLICATION.embed(request, player.pk)})
    del request.session[APPLICANT]
    if player.status == Player.Status.CLOSED:
        messages.info(request, "Your request to join was declined, or the account has been closed.")
    elif player.get_session_auth_hash() != auth_hash:
        messages.info(request, "Sign in again. If that fails, ask the staff about your account.")
    else:
        return perform_login(request, player, redirect_url=destination)
    return redirect("account_login")


def account(request: HttpRequest) -> HttpResponse:
    return render(request, "account/account.html")


def details(request: PlayerRequest) -> HttpResponse:
    with editing(request, Player, request.user.pk):
        request.user.refresh_from_db()
        form = OwnDetailsForm(posted(request), initial=model_to_dict(request.user))
        form.fields["name"].help_text = "Optional. Only the staff see this."
        form.fields["email"].help_text = _about_email(request.user)
        if form.is_valid():
            with refusal_as_form_error(form):
                changed = set_details(player_id=request.user.pk, actor=request.user, **form.cleaned_data)
                request.user.refresh_from_db()
                more = " To confirm your address, open the link that is mailed to it." * email_confirmation.is_due(
                    request.user
                )
                report(request, changed, f"Your details are saved.{more}", f"Your details are as they were.{more}")
                return redirect("account")
    return render(request, "account/details.html", {"form": form})


def _about_email(player: Player) -> str:
    if not settings.EMAIL_URL:
        return "Optional. Only the staff see this."
    if email_confirmation.is_due(player):
        return "Not confirmed yet, so no notices are mailed here. Saving sends the link again."
    return "Optional. Notices are mailed here once you have opened the link that we send to it."


class SignupView(allauth.SignupView):  # type: ignore[misc]
    invitation: Invitation | None = None

    @method_decorator(login_not_required)
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if request.method == "GET" and APPLICANT in request.session and request.user.is_anonymous:
            return redirect("awaiting_approval")  # they have opened their link again
        _drop_unfinished_sign_in(request)
        _note_other_sign_in(request, request.POST.get("username"))
        return super().dispatch(request, *args, **kwargs)

    def is_open(self) -> bool:
        return Room.current().open_signup

    def create(self, data: dict[str, Any]) -> Player:
        return services.sign_up(
            username=data["username"],
            password=data["password1"],
            name=data.get("name", ""),
            token=self.invitation.token if self.invitation else None,
        )

    def get_form_class(self) -> type[SignupForm]:
        return ApplicationForm if services.needs_approval(self.invitation) else SignupForm

    def form_valid(self, form: SignupForm) -> Any:
        with refusal_as_form_error(form):
            player = self.create(form.cleaned_data)
            return complete_signup(self.request, player, email_verification=None, success_url=self.get_success_url())
        return self.form_invalid(form)
