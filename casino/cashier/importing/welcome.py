"""Links by which players who have never had a password choose their first."""

import csv
from datetime import timedelta
from typing import IO

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core import signing
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from casino.players.access import require
from casino.players.models import Player
from casino.players.roles import Can
from casino.room import log
from casino.room.errors import Refused
from casino.room.models import Notice

from ..spreadsheets import as_text

LINK_LIFE = timedelta(days=14)


def without_password() -> QuerySet[Player]:
    return Player.objects.filter(
        password__startswith=UNUSABLE_PASSWORD_PREFIX, status=Player.Status.ACTIVE, role="", is_bot=False
    ).order_by("pk")


def path_for(player_id: int) -> str:
    return reverse("welcome", args=[_signer().sign(str(player_id))])


def player_for(token: str) -> Player | None:
    try:
        return without_password().filter(pk=_signer().unsign(token, max_age=LINK_LIFE)).first()
    except signing.BadSignature:
        return None


def write_links(file: IO[str], *, site: str, actor: Player | None) -> int:
    """As CSV for a mail merge. Returns how many."""
    require(actor, Can.BAR_PLAYERS)
    players = list(without_password().values_list("pk", "username", "name", "email"))
    _log(actor, "Downloaded first-password links", len(players))
    file.write("\ufeff")  # or Excel does not read it as UTF-8
    rows = ([*map(as_text, details), site + path_for(pk)] for pk, *details in players)
    csv.writer(file).writerows([["username", "name", "email", "link"], *rows])
    return len(players)


def can_mail() -> bool:
    return bool(settings.EMAIL_URL and settings.PUBLIC_URL)


@transaction.atomic
def mail_links(*, actor: Player | None) -> int:
    """Once a day at most to each. Returns how many have an address."""
    require(actor, Can.BAR_PLAYERS)
    if not can_mail():
        raise Refused("Mailing links needs EMAIL_URL and STEELWHEEL_URL to be set.")
    now, players = timezone.now(), list(without_password().exclude(email="").values_list("pk", "username"))
    text = "Your account {} is ready. Choose its password within {} days, and keep this link to yourself."
    for start in range(0, len(players), 1000):
        notices = [
            Notice(player_id=pk, key=f"welcome:{now.date()}", text=text.format(name, LINK_LIFE.days), link=path_for(pk))
            for pk, name in players[start : start + 1000]
        ]
        for notice in notices:
            notice.next_attempt_at = notice.read_at = now
        Notice.objects.bulk_create(notices, ignore_conflicts=True)
    _log(actor, "Mailed first-password links", len(players))
    return len(players)


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="casino.cashier.welcome", sep=".")


def _log(actor: Player | None, action: str, players: int) -> None:
    log.record(actor_id=actor.pk if actor else None, action=action, after={"players": players})
