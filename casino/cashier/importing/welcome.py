"""Links by which players who have never had a password choose their first."""

import csv
from datetime import datetime, timedelta
from typing import IO

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core import signing
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from casino.players.access import require
from casino.players.confirming import signer
from casino.players.models import Player
from casino.players.roles import Can
from casino.room import log
from casino.room.actors import Actor
from casino.room.errors import Refused
from casino.room.models import Notice

from ..spreadsheets import as_text

LINK_LIFE = timedelta(days=14)


def without_password() -> QuerySet[Player]:
    return Player.objects.filter(
        password__startswith=UNUSABLE_PASSWORD_PREFIX, status=Player.Status.ACTIVE, role="", is_bot=False
    ).order_by("pk")


def path_for(player: Player) -> str:
    return reverse("welcome", args=[signer(player, "welcome").sign(str(player.pk))])


def player_for(token: str) -> Player | None:
    try:
        player = without_password().get(pk=int(token.partition(".")[0]))
        signer(player, "welcome").unsign(token, max_age=LINK_LIFE)
    except (ValueError, Player.DoesNotExist, signing.BadSignature):
        return None
    return player


def write_links(file: IO[str], *, site: str, actor: Actor) -> int:
    """As CSV for a mail merge. Returns how many."""
    require(actor, Can.BAR_PLAYERS)
    players = list(without_password().only("username", "name", "email"))
    _log(actor, "Downloaded first-password links", len(players))
    file.write("\ufeff")  # or Excel does not read it as UTF-8
    rows = ([*map(as_text, (each.username, each.name, each.email)), site + path_for(each)] for each in players)
    csv.writer(file).writerows([["username", "name", "email", "link"], *rows])
    return len(players)


def can_mail() -> bool:
    return bool(settings.EMAIL_URL)


def mail_links(*, actor: Actor) -> int:
    """Once a day at most to each address. Returns how many have an address."""
    require(actor, Can.BAR_PLAYERS)
    if not can_mail():
        raise Refused("Mailing links needs EMAIL_URL to be set.")
    now, players = timezone.now(), list(without_password().exclude(email="").only("username", "email"))
    _log(actor, "Mailed first-password links", len(players))
    for start in range(0, len(players), 1000):  # each in a transaction of its own, between which play goes on
        letters = [_letter(player, now) for player in players[start : start + 1000]]
        Notice.objects.bulk_create(letters, ignore_conflicts=True)
    return len(players)


def _letter(player: Player, now: datetime) -> Notice:
    advice = f"Choose its password within {LINK_LIFE.days} days, and keep this link to yourself."
    return Notice(
        player=player,
        key=f"welcome:{signer(player, 'welcome').signature(str(now.date()))}",
        text=f"Your account {player.username} is ready. {advice}",
        secret_link=path_for(player),
        next_attempt_at=now,
        read_at=now,
    )


def _log(actor: Actor, action: str, players: int) -> None:
    log.record(actor=actor, action=action, after={"players": players})
