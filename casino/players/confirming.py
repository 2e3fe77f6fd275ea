"""Confirming an email address. Until then it may be a stranger's, and is told nothing about the player."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.core import signing
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from casino.room.models import Notice

from .access import PlayerRequest
from .models import Player

LINK_LIFE = timedelta(days=7)
MOST_A_DAY = 3  # so that nobody can have the room pester an address
TEXT = (
    "Confirm your email address. To have your notices mailed, open the mailed link while you are signed in. "
    "If you have no account here, ignore this."
)


def is_due(player: Player) -> bool:
    return bool(settings.EMAIL_URL and player.email and not player.email_confirmed)


def ask(player: Player) -> None:
    """Mails the link, if there is an address to confirm."""
    if not is_due(player):
        return
    now = timezone.now()
    today = f"confirm:{now.date()}:"
    if (sent := player.notices.filter(key__startswith=today).count()) < MOST_A_DAY:
        link = reverse("confirm_email", args=[signer(player, "confirm").sign(str(player.pk))])
        request = {"text": TEXT, "link": reverse("own_details"), "secret_link": link, "next_attempt_at": now}
        Notice.objects.get_or_create(player=player, key=f"{today}{sent}", defaults=request)


def ask_once(player: Player) -> None:
    """For an address that came with the account."""
    if settings.EMAIL_URL and not player.notices.filter(key__startswith="confirm:").exists():
        ask(player)


def signer(player: Player, purpose: str) -> signing.TimestampSigner:
    """What it signs lapses when the address is changed, and so is no use to whoever has the old one."""
    return signing.TimestampSigner(salt=f"casino.players.{purpose}:{player.email}", sep=".")


def confirm(request: PlayerRequest, token: str) -> HttpResponse:
    """It takes both the mail and the sign-in, so a stranger who was sent the link can do nothing with it."""
    player = request.user
    try:
        is_theirs = signer(player, "confirm").unsign(token, max_age=LINK_LIFE) == str(player.pk)
    except signing.BadSignature:
        is_theirs = False
    if is_theirs and Player.objects.filter(pk=player.pk, email=player.email).update(email_confirmed=True):
        player.notices.filter(key__startswith="confirm:", read_at=None).update(read_at=timezone.now())
        messages.success(request, "Your email address is confirmed.")
        return redirect("account")
    messages.error(request, "That link has lapsed, or is for another account. Save your details to get a new one.")
    return redirect("own_details")
