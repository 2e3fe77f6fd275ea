from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.authentication import get_authentication_records
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse

from casino.notifications.push import devices
from casino.players.models import Player
from casino.players.sessions import recheck_sockets

from .. import email_confirmation
from . import two_factor

APPLICANT = "applicant"  # in the session of someone who waits for approval


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_taken": "That username is taken.",
        "username_password_mismatch": "That username and password do not match.",
        "enter_current_password": "That is not your current password.",
        "incorrect_password": "That is not your password.",
        "too_many_login_attempts": "Too many failed attempts. Try again in five minutes.",
    }

    def pre_login(self, request: HttpRequest, user: Player, **details: Any) -> Any:
        """Every way of signing in comes through here."""
        devices.on_sign_in(request, user.pk)
        if user.is_bot:
            return self.respond_user_inactive(request, user)
        if user.status == Player.Status.PENDING:
            request.session[APPLICANT] = user.pk, user.get_session_auth_hash(), details.get("redirect_url")
            return redirect("awaiting_approval")
        return super().pre_login(request, user, **details)

    def post_login(self, request: HttpRequest, user: Player, **details: Any) -> Any:
        for step in get_authentication_records(request, user):
            step.pop("username", None)  # a session can outlast the closing of its account
        email_confirmation.ask_once(user)
        return super().post_login(request, user, **details)

    def is_reauthentication_required(self, *, app: str, **details: Any) -> bool:
        if app == "allauth.mfa" and two_factor.has_new_password(self.request):
            return False
        return bool(super().is_reauthentication_required(app=app, **details))

    def logout(self, request: HttpRequest) -> None:
        player_id = request.user.pk
        super().logout(request)
        if player_id:
            recheck_sockets(player_id)

    def set_password(self, user: Player, password: str) -> None:
        user.set_password(password)
        user.save(update_fields=["password"])
        # allauth lifts a lockout only by email address, and has no public way to. It is pinned, and a test holds this.
        self._delete_login_attempts_cached_email(self.request, username=user.username)
        recheck_sockets(user.pk)
        devices.on_new_password(self.request, user.pk)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")
