"""allauth's two-factor sign-in, with the room's rules and words."""

from typing import Any

from allauth.core import context
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes import views as recovery
from allauth.mfa.recovery_codes.forms import GenerateRecoveryCodesForm
from allauth.mfa.totp import views as totp
from allauth.mfa.utils import is_mfa_enabled
from allauth.mfa.webauthn import views as webauthn
from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import redirect
from django.urls import reverse_lazy

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core import encryption
from casino.core.db.locks import one_at_a_time
from casino.players import sessions
from casino.players.access import SECOND_FACTORS, PlayerRequest
from casino.players.models import Player
from casino.room.models import Room

PURPOSE = b"two-factor secret"
PASSWORD_CHOSEN_AT, NEW_PASSWORD_SECONDS = "password_chosen_at", 15 * 60
DEVICES = ("iPhone", "iPad", "Android", "Mac", "Windows", "Linux")  # the first that a browser's user agent names


class Adapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {"incorrect_code": "That code is wrong, or has been used."}

    def get_totp_issuer(self) -> str:
        return Room.current().name

    def get_totp_label(self, user: Player) -> str:
        return user.username

    def get_public_key_credential_rp_entity(self) -> dict[str, str]:
        return {**super().get_public_key_credential_rp_entity(), "name": Room.current().name}

    def get_public_key_credential_user_entity(self, user: Player) -> dict[str, Any]:
        return {**super().get_public_key_credential_user_entity(user), "name": user.username}

    def generate_authenticator_name(self, user: Player, type: str) -> str:
        agent = context.request.headers.get("User-Agent", "")
        return next((f"Passkey made on {device}" for device in DEVICES if device in agent), "Passkey")

    def encrypt(self, text: str) -> str:
        """An authenticator's secret, or the seed of the recovery codes. A passkey's public key is no secret."""
        return encryption.encrypt_text(text, PURPOSE)

    def decrypt(self, encrypted_text: str) -> str:
        return encryption.decrypt_text(encrypted_text, PURPOSE)


def passkeys_work(request: HttpRequest) -> bool:
    """Browsers offer them over HTTPS to a domain name, and on localhost."""
    host, _ = split_domain_port(request.get_host())
    is_name = not host.startswith("[") and not host.rpartition(".")[2].isdigit()
    return host == "localhost" or (is_name and request.is_secure())


def note_new_password(request: HttpRequest) -> None:
    """Whoever has just set up the room is not asked for their password again before adding a second factor."""
    request.session[PASSWORD_CHOSEN_AT] = room_time.time()


def has_new_password(request: HttpRequest) -> bool:
    return bool(room_time.time() - request.session.get(PASSWORD_CHOSEN_AT, 0) < NEW_PASSWORD_SECONDS)


class AddsFactor:
    """The first factor signs out the player's other devices, which signed in with the password alone."""

    action: Action
    request: PlayerRequest

    def form_valid(self, form: Any) -> HttpResponse:
        is_first = not is_mfa_enabled(self.request.user, SECOND_FACTORS)
        response: HttpResponse = super().form_valid(form)  # type: ignore[misc]
        if is_first:
            sessions.end_all(self.request.user.pk, but=self.request.session)
        _log(self.request.user, self.action)
        return response


class ActivateView(AddsFactor, totp.ActivateTOTPView):  # type: ignore[misc]
    action = Action.PLAYER_TWO_FACTOR_ENABLED


class AddPasskeyView(AddsFactor, webauthn.AddWebAuthnView):  # type: ignore[misc]
    action = Action.PLAYER_PASSKEY_ADDED


class DeactivateView(totp.DeactivateTOTPView):  # type: ignore[misc]
    def dispatch(self, request: PlayerRequest) -> Any:
        if request.method == "POST" and not _authenticators(request.user, Authenticator.Type.TOTP).exists():
            messages.info(request, "Two-factor sign-in is already off.")
            return redirect("mfa_index")
        return super().dispatch(request)

    def form_valid(self, form: Any) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        is_on = is_mfa_enabled(self.request.user, SECOND_FACTORS)
        _log(self.request.user, Action.PLAYER_AUTHENTICATOR_APP_REMOVED if is_on else Action.PLAYER_TWO_FACTOR_DISABLED)
        return response


class RemovePasskeyView(webauthn.RemoveWebAuthnView):  # type: ignore[misc]
    pk_url_kwarg = "passkey_id"
    success_url = reverse_lazy("mfa_index")
    http_method_names = ["get", "post"]

    def dispatch(self, request: PlayerRequest, passkey_id: int) -> Any:
        if not self.get_queryset().filter(pk=passkey_id).exists():
            messages.info(request, "That passkey has already been removed.")
            return redirect("mfa_index")
        return super().dispatch(request, passkey_id=passkey_id)

    def form_valid(self, form: Any) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        _log(self.request.user, Action.PLAYER_PASSKEY_REMOVED)
        return response


class NewCodesForm(GenerateRecoveryCodesForm):  # type: ignore[misc]
    replaces = forms.IntegerField(required=False, widget=forms.HiddenInput)


class NewCodesView(recovery.GenerateRecoveryCodesView):  # type: ignore[misc]
    """Its form names the codes that it replaces, so that a repeat does not discard those just written down."""

    form_class = NewCodesForm

    def get_initial(self) -> dict[str, int | None]:
        return {"replaces": self._current_id()}

    def form_valid(self, form: NewCodesForm) -> Any:
        with one_at_a_time(f"recovery codes of {self.request.user.pk}"):
            if form.cleaned_data["replaces"] == self._current_id():
                return super().form_valid(form)
        messages.info(self.request, "New codes have already been made, and they still work.")
        return redirect(self.success_url)

    def _current_id(self) -> int | None:
        codes = _authenticators(self.request.user, Authenticator.Type.RECOVERY_CODES)
        return codes.values_list("pk", flat=True).first()


def _authenticators(player: Player, kind: str) -> QuerySet[Any]:
    found: QuerySet[Any] = Authenticator.objects.filter(user=player, type=kind)
    return found


def _log(player: Player, action: Action) -> None:
    if player.is_staff:
        log.record(actor=player, action=action, target=player)
