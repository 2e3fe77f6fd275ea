"""Links by which players who have never had a password choose their first."""

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.errors import Refused
from casino.core.spreadsheets import BOM, to_csv
from casino.membership import signed_links
from casino.membership.administration import locked
from casino.players.access import require
from casino.players.models import LinkKind, LinkMail, Player
from casino.players.roles import Can

KIND = LinkKind.FIRST_PASSWORD
LINK_LIFE = signed_links.LIFE[KIND]
BATCH = 1000  # mails to a transaction, between which play goes on


def without_password() -> QuerySet[Player]:
    return Player.objects.without_password().order_by("pk")


def password_page(token: str) -> str | None:
    """Where a link leads, if it still works."""
    link = signed_links.read(KIND, token)
    return signed_links.path(LinkKind.RESET, *link) if link else None


def links_csv(*, site: str, actor: Player) -> bytes:
    """For a mail merge."""
    require(actor, Can.BAR_PLAYERS)
    players = list(without_password())
    log.record(actor=actor, action=Action.ROOM_PASSWORD_LINKS_DOWNLOADED, after={"players": len(players)})
    rows = ([each.username, each.name, each.email, site + signed_links.path(KIND, each, actor)] for each in players)
    return BOM + to_csv([["username", "name", "email", "link"], *rows])


def can_mail() -> bool:
    return bool(settings.EMAIL_URL)


def mail_links(*, actor: Player) -> int:
    """Once a day at most to each address. Returns how many mails it adds."""
    require(actor, Can.BAR_PLAYERS)
    if not can_mail():
        raise Refused("Mailing links needs EMAIL_URL to be set.")
    now = room_time.now()
    key = f"welcome:{now.date()}"
    mailed = LinkMail.objects.filter(key=key).values("player")
    if not (ids := list(without_password().exclude(email="").exclude(pk__in=mailed).values_list("pk", flat=True))):
        return 0
    log.record(actor=actor, action=Action.ROOM_PASSWORD_LINKS_MAILED, after={"players": len(ids)})
    mail = {"kind": KIND, "key": key, "maker": actor, "next_attempt_at": now}
    for start in range(0, len(ids), BATCH):
        with transaction.atomic():
            require(locked(actor.pk), Can.BAR_PLAYERS)  # losing the role deletes their mails, and must miss none
            mails = [LinkMail(player_id=pk, **mail) for pk in ids[start : start + BATCH]]
            LinkMail.objects.bulk_create(mails, ignore_conflicts=True)
    return len(ids)
