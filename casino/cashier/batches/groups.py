"""The groups of players that a cashier can choose at a stroke."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from casino.cashier.models import Receipt
from casino.cashier.services.purchase_limits import PURCHASES
from casino.clock import room_time
from casino.core import formats
from casino.players.models import Invitation, Player
from tables.schedule.models import ScheduledGame, SeatReservation

TONIGHT = timedelta(hours=12)  # either side of now
AHEAD = timedelta(days=7)
MOST_OF_A_KIND = 20


class Group(NamedTuple):
    label: str
    members: Q
    is_ticked: bool = True  # at first
    is_tonight: bool = False


def groups() -> dict[str, Group]:
    """By their values in a form."""
    now, found = room_time.now(), {"members": Group("Members that you tick", Q(), is_ticked=False)}
    games = ScheduledGame.objects.filter(
        Exists(SeatReservation.objects.filter(game=OuterRef("pk"))), starts_at__range=(now - TONIGHT, now + AHEAD)
    )
    games = games.filter(status__in=[ScheduledGame.Status.PLANNED, ScheduledGame.Status.RUNNING])
    for game in games.select_related("series").order_by("starts_at")[:MOST_OF_A_KIND]:
        label = f"Reserved for {game}, {formats.when(game.starts_at, 'short_day, time')}"
        found[f"game-{game.pk}"] = Group(label, Q(reservations__game=game), is_tonight=game.starts_at < now + TONIGHT)
    links = Invitation.objects.exclude(max_uses=1).filter(Exists(Player.objects.filter(invitation=OuterRef("pk"))))
    for link in links.order_by("-pk")[:MOST_OF_A_KIND]:
        found[f"link-{link.pk}"] = Group(f"Joined by {link.note or str(link).lower()}", Q(invitation=link))
    return found


def supplied_tonight() -> set[int]:
    """Those who have already bought or drawn chips. They start unticked, so that a second batch is for latecomers."""
    purchases = Receipt.objects.filter(kind__in=PURCHASES, at__gt=room_time.now() - TONIGHT, reversal=None)
    return set(purchases.values_list("player", flat=True))
