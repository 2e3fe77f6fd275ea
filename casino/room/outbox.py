"""Telling players things: on the site, and by mail where the room has it and the player has confirmed an address."""

from collections.abc import Collection
from smtplib import SMTPRecipientsRefused
from textwrap import shorten

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.mail import EmailMessage
from django.utils import timezone

from .models import Notice, Room
from .privacy import named
from .retries import Undelivered, deliver_due


def notify(player_id: int, text: str, link: str = "", *, key: str, mail: bool = True) -> None:
    """Written in the caller's transaction, once for each player and key. `link` is a path on this site."""
    notify_all([player_id], text, link, key=key, mail=mail)


def notify_all(player_ids: Collection[int], text: str, link: str = "", *, key: str, mail: bool = True) -> None:
    people = get_user_model().objects.filter(pk__in=player_ids, is_bot=False).exclude(status="closed")
    due = timezone.now() if mail and settings.EMAIL_URL else None
    notices = [
        Notice(player_id=pk, key=key, text=text, link=link, next_attempt_at=due if confirmed else None)
        for pk, confirmed in people.order_by("pk").values_list("pk", "email_confirmed")
    ]
    Notice.objects.bulk_create(notices, ignore_conflicts=True)


def send_mail() -> None:
    deliver_due(Notice.objects.select_related("player"), _mail)


def _mail(notice: Notice) -> None:
    if not (notice.player.email_confirmed or notice.secret_link):
        raise Undelivered("The player has changed their address.", final=True)
    text = named(notice.text)
    path = notice.secret_link or notice.link
    link = f"\n\n{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL and path else ""
    subject = shorten(f"{Room.current().name}: {text}", 110, placeholder="…")
    try:
        EmailMessage(subject, f"{text}{link}\n", to=[notice.player.email]).send()
    except SMTPRecipientsRefused as error:
        final = all(code >= 500 for code, _ in error.recipients.values())
        raise Undelivered("The mail server refused the address.", final=final) from error
