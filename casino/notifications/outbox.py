"""Notices to players. Each shows on the site, and is mailed if the room has mail and the address is confirmed."""

import re
from collections.abc import Collection
from datetime import datetime
from email.utils import parseaddr, quote
from smtplib import SMTPRecipientsRefused
from textwrap import shorten

from django.conf import settings
from django.core.mail import EmailMessage

from casino.clock import room_time
from casino.clock.retries import Undelivered, deliver_due
from casino.core.db.prepared import Prepared
from casino.live import news
from casino.players.mentions import named
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from .models import Notice
from .push import queue
from .push.models import Topic

SUBJECT = re.compile(r".{20,78}\.(?= )")  # as many whole sentences as fit a line
HEADERS = {"Auto-Submitted": "auto-generated"}  # so that no out-of-office reply comes back


def notify(
    player_id: int,
    text: str,
    link: str = "",
    *,
    key: str,
    mail: bool = True,
    push: Topic | None = None,
    until: datetime | None = None,
) -> None:
    """Written in the caller's transaction, once for each player and key. `link` is a path on this site.

    With a topic in `push` it also goes to the player's devices, unless that cannot be done by `until`.
    """
    notify_all([player_id], text, link, key=key, mail=mail, push=push, until=until)


def notify_all(
    player_ids: Collection[int],
    text: str,
    link: str = "",
    *,
    key: str,
    mail: bool = True,
    push: Topic | None = None,
    until: datetime | None = None,
) -> None:
    notify_each(
        [Notice(player_id=pk, key=key, text=text, link=link) for pk in sorted(filter(None, player_ids))], mail=mail
    )
    if push:
        queue.push_to(player_ids, push, text, link, key=key, until=until)


def notify_each(drafts: Collection[Notice], *, mail: bool = True) -> None:
    """For notices that differ from one player to the next."""
    confirmed = dict(
        Prepared(
            lambda ids: Player.objects.people().filter(pk__in=ids).values_list("pk", "email_confirmed"),
            [each.player_id for each in drafts],
        )
    )
    due = room_time.now() if mail and settings.EMAIL_URL else None
    notices = [each for each in drafts if each.player_id in confirmed]
    for notice in notices:
        notice.next_attempt_at = due if confirmed[notice.player_id] else None
    Notice.objects.bulk_create(notices, ignore_conflicts=True)
    news.changed([notice.player_id for notice in notices])


def mark_dealt_with(player_ids: Collection[int], *keys: str) -> None:
    """A notice that asked for something stops counting as unread, once anyone has done it."""
    Notice.objects.filter(player__in=player_ids, key__in=keys, read_at=None).update(read_at=room_time.now())
    news.changed(player_ids)


def send_mail() -> None:
    deliver_due(Notice.objects.select_related("player"), _mail_notice)


def _mail_notice(notice: Notice) -> None:
    if not notice.player.email_confirmed:
        raise Undelivered("The player has changed their address.", final=True)
    if notice.needs and not notice.player.can(Can(notice.needs)):
        raise Undelivered("The player may no longer read it.", final=True)
    send(notice.player.email, named(notice.text), notice.link)


def send(address: str, text: str, path: str) -> None:
    """One attempt, for `deliver_due`."""
    link = f"\n\n{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL and path else ""
    try:
        EmailMessage(_subject(text), f"{text}{link}\n", _sender(), [address], headers=HEADERS).send()
    except SMTPRecipientsRefused as error:
        final = all(code >= 500 for code, _ in error.recipients.values())
        raise Undelivered("The mail server refused the address.", final=final) from error


def _subject(text: str) -> str:
    line = shorten(text, 110, placeholder="…")
    return sentences[0] if (sentences := SUBJECT.match(f"{line} ")) else line


def _sender() -> str:
    """In the room's name, unless the operator has given the address another."""
    name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    name = " ".join((name or Room.current().name).split())
    return f'"{quote(name)}" <{address}>'
