"""allauth's two-factor sign-in, with the room's rules and words."""

from typing import Any

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.totp import views as totp
from django.http import HttpResponse

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.core import encryption
from casino.players import sessions
from casino.players.models import Player
from casino.room.models import Room

PURPOSE = b"two-factor secret"


class Adapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {"incorrect_code": "That code is wrong, or has been used."}

    def get_totp_issuer(self) -> str:
        return Room.current().name

    def get_totp_label(self, user: Player) -> str:
        return user.username

    def encrypt(self, text: str) -> str:
        """An authenticator's secret, or the seed of the recovery codes."""
        return encryption.encrypt_text(text, PURPOSE)

    def decrypt(self, encrypted_text: str) -> str:
        return encryption.decrypt_text(encrypted_text, PURPOSE)


class ActivateView(totp.ActivateTOTPView):  # type: ignore[misc]
    def form_valid(self, form: Any) -> HttpResponse:
        """Signs out the player's other devices, which signed in with the password alone."""
        response: HttpResponse = super().form_valid(form)
        sessions.end_all(self.request.user.pk, but=self.request.session)
        if (player := self.request.user).is_staff:
            log.record(actor=player, action=Action.PLAYER_TWO_FACTOR_ENABLED, target=player)
        return response


class DeactivateView(totp.DeactivateTOTPView):  # type: ignore[misc]
    def form_valid(self, form: Any) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        if (player := self.request.user).is_staff:
            log.record(actor=player, action=Action.PLAYER_TWO_FACTOR_DISABLED, target=player)
        return response
