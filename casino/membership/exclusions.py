"""Stops a player who is on a break or self-excluded from returning under another account with the same details."""

from datetime import timedelta

from django.db.models import Q

from casino.clock import room_time
from casino.core.errors import Refused
from casino.players.hashed.detail_hashes import Hasher, plain_email, plain_name
from casino.players.models import ExcludedDetail, Player

KEPT_AFTER = timedelta(days=90)  # in case the clock is wrong


class Excluded:
    """The details of everyone on a break or self-excluded, whether their accounts are open or closed."""

    def __init__(self, besides: Player | None = None) -> None:
        self.hasher, now, own_id = Hasher.for_reading(), room_time.certain(), besides.pk if besides else 0
        away = Player.objects.filter(Q(excluded_until__gt=now) | Q(break_until__gt=now)).exclude(pk=own_id)
        kept = ExcludedDetail.objects.filter(Q(until__gt=now) | Q(player__in=away)).exclude(player=own_id)
        self.hashes = set(kept.values_list("digest", flat=True))
        for details in away.values("username", "email", "name"):
            self.hashes.update(_hashes(self.hasher, **details))

    def match(self, **details: str) -> str:
        """Which of these details is an excluded person's. Empty if none."""
        hashes = _hashes(self.hasher, **details) if self.hashes else {}
        return next((detail for digest, detail in hashes.items() if digest in self.hashes), "")


def check(details: dict[str, str], *, by_staff: bool, player: Player | None = None) -> None:
    """Before an account takes these details. Only staff are told why it cannot."""
    if detail := Excluded(besides=player).match(**details):
        raise Refused(for_staff(detail) if by_staff else f"That {detail} cannot be used here. Ask the room's staff.")


def for_staff(detail: str) -> str:
    other = "add a middle name or initial" if detail == "name" else f"use another {detail}"
    return f"The {detail} is that of a player who is self-excluded or on a break. If this is somebody else, {other}."


def remember(player: Player) -> None:
    """Before their details are changed or removed."""
    until = max(filter(None, [player.excluded_until, player.break_until]), default=None)
    if until and until > room_time.certain():
        hashes = _hashes(Hasher.for_writing(), username=player.username, email=player.email, name=player.name)
        rows = [ExcludedDetail(player=player, digest=digest, until=until) for digest in hashes]
        ExcludedDetail.objects.bulk_create(rows, ignore_conflicts=True)
        ExcludedDetail.objects.filter(player=player).update(until=until)


def forget_ended() -> None:
    long_ago = room_time.certain() - KEPT_AFTER
    ExcludedDetail.objects.filter(until__lt=long_ago).exclude(player__excluded_until__gt=long_ago).delete()


def _hashes(hasher: Hasher, username: str = "", email: str = "", name: str = "", **others: str) -> dict[str, str]:
    """Hashes a player's details. A first name alone is left out, since too many people share it."""
    full_name = plain_name(name) if " " in plain_name(name) else ""
    details = {"email address": plain_email(email), "username": username.upper(), "name": full_name}
    return {hasher.hash(detail, text): detail for detail, text in details.items() if text}
