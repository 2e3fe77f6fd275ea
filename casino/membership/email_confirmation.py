"""Confirming an email address. Until then it may be a stranger's, and is told nothing about the player."""

from datetime import UTC

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import TruncDate
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from casino.clock import room_time
from casino.core.http.outcomes import report
from casino.notifications.models import Notice
from casino.players.access import PlayerRequest
from casino.players.models import LinkKind, LinkMail, Player

from . import signed_links

MOST_A_DAY = 3  # so that nobody can have the room pester an address


def is_due(player: Player) -> bool:
    return bool(settings.EMAIL_URL and player.email and not player.email_confirmed)


def ask(player: Player) -> None:
    """Mails the link, if there is an address to confirm."""
    if not is_due(player):
        return
    now = room_time.now()
    asked_today = _requests(player).alias(day=TruncDate("created_at", tzinfo=UTC)).filter(day=now.date())
    if (sent := asked_today.count()) < MOST_A_DAY:
        key = f"confirm:{now.date()}:{sent}"
        with transaction.atomic():
            text, link = signed_links.CONFIRMATION_TEXT, reverse("own_details")
            notice = Notice(player=player, key=key, text=text, link=link, asks_to_confirm=True, created_at=now)
            Notice.objects.bulk_create([notice], ignore_conflicts=True)
            mail = {"kind": LinkKind.CONFIRMATION, "next_attempt_at": now}
            LinkMail.objects.get_or_create(player=player, key=key, defaults=mail)


def ask_once(player: Player) -> None:
    """For an address that came with the account."""
    if settings.EMAIL_URL and not _requests(player).exists():
        ask(player)


def confirm(request: PlayerRequest, token: str) -> HttpResponse:
    """Confirms the address. The player must be signed in, so the link is useless to a stranger who receives it."""
    player = request.user
    is_theirs = signed_links.read(LinkKind.CONFIRMATION, token) == (player, None)
    if is_theirs and Player.objects.filter(pk=player.pk, email=player.email).update(email_confirmed=True):
        _requests(player).filter(read_at=None).update(read_at=room_time.now())
        report(
            request,
            not player.email_confirmed,
            "Your email address is confirmed.",
            "Your email address has already been confirmed.",
        )
        return redirect("account")
    messages.error(request, "That link has lapsed, or is for another account. Save your details to get a new one.")
    return redirect("own_details")


def _requests(player: Player) -> QuerySet[Notice]:
    return player.notices.filter(asks_to_confirm=True)
