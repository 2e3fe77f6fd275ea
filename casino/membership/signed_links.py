"""Links that set a password or confirm an address. They are signed and never stored, so no copy of the data has one.

A signature covers the state of the player and of whoever made the link. Any change of that state ends the link, and
changes are counted, so that changing back does not revive it.
"""

import json
import re
from datetime import timedelta

from allauth.account.utils import user_pk_to_url_str
from django.core import signing
from django.db.models import F, Q
from django.urls import reverse

from casino.clock import room_time
from casino.clock.retries import Undelivered, deliver_due
from casino.notifications import outbox
from casino.players.models import Invitation, LinkKind, LinkMail, Player

LIFE = {
    LinkKind.RESET: timedelta(days=1),
    LinkKind.FIRST_PASSWORD: timedelta(days=14),
    LinkKind.CONFIRMATION: timedelta(days=7),
}
CONFIRMATION_TEXT = (
    "Confirm your email address. To have your notices mailed, open the mailed link while you are signed in. "
    "If you have no account here, ignore this."
)
TOKEN = re.compile(r"([0-9]{1,15})\.([0-9]{1,15})\.[\w.-]+", re.ASCII)  # the player, the maker or 0, the signature


def path(kind: LinkKind, player: Player, maker: Player | None = None) -> str:
    """`maker` is the member of staff who answers for the link, if the room did not make it by itself."""
    token = _signer(kind, player, maker).sign(f"{player.pk}.{maker.pk if maker else 0}")
    if kind == LinkKind.RESET:
        return reverse("account_reset_password_from_key", args=[user_pk_to_url_str(player), token])
    return reverse("welcome" if kind == LinkKind.FIRST_PASSWORD else "confirm_email", args=[token])


def read(kind: LinkKind, token: str) -> tuple[Player, Player | None] | None:
    """Whom it is for and who made it, if it still works."""
    if not (match := TOKEN.fullmatch(token)):
        return None
    player_id, maker_id = map(int, match.groups())
    people = Player.objects.in_bulk([player_id, maker_id])
    if not (player := people.get(player_id)):
        return None
    maker = people.get(maker_id)
    try:
        _signer(kind, player, maker).unsign(token, max_age=LIFE[kind])
    except signing.BadSignature:
        return None
    return player, maker


class ResetTokens:
    """What allauth's page asks of a token generator."""

    def check_token(self, user: Player, token: str) -> bool:
        link = read(LinkKind.RESET, token)
        return link is not None and link[0] == user


def end_all(*players: Player) -> None:
    """For a change of role or status: ends the links that are for them, and those that they made."""
    Player.objects.filter(pk__in=[each.pk for each in players]).update(access_changes=F("access_changes") + 1)
    Invitation.objects.usable().filter(created_by__in=players).update(revoked_at=room_time.now())
    LinkMail.objects.filter(Q(player__in=players) | Q(maker__in=players)).delete()


def end_for_address(player: Player) -> None:
    """For a change of email address: ends the links that are for them."""
    Player.objects.filter(pk=player.pk).update(email_changes=F("email_changes") + 1)
    LinkMail.objects.filter(player=player).delete()


def send_mail() -> None:
    deliver_due(LinkMail.objects.select_related("player", "maker"), _mail)


def _mail(mail: LinkMail) -> None:
    kind, player = LinkKind(mail.kind), mail.player
    text = CONFIRMATION_TEXT
    if kind == LinkKind.FIRST_PASSWORD:
        if not Player.objects.without_password().filter(pk=player.pk).exists():
            raise Undelivered("The player no longer needs a first password.", final=True)
        advice = f"Choose its password within {LIFE[kind].days} days, and keep this link to yourself."
        text = f"Your account {player.username} is ready. {advice}"
    outbox.send(player.email, text, path(kind, player, mail.maker))


def _signer(kind: LinkKind, player: Player, maker: Player | None) -> signing.TimestampSigner:
    state = [kind.value, player.email, player.email_changes, _access(player), maker and _access(maker)]
    if kind != LinkKind.CONFIRMATION:  # so that it works once, and not after its player has signed in
        state += [player.password, player.last_login and player.last_login.timestamp()]
    return signing.TimestampSigner(salt=f"casino.membership.links:{json.dumps(state)}", sep=".")


def _access(player: Player) -> list[object]:
    return [player.role, player.status, player.access_changes]
