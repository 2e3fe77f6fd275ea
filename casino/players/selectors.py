from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet
from django.db.models.functions import Upper

from casino.core.db.prepared import Prepared

from .models import Player
from .roles import CAPABILITIES, Can


def people(*, q: str = "") -> QuerySet[Player]:
    matches = Q(username__icontains=q) | Q(name__icontains=q) | Q(email__icontains=q)
    return Player.objects.people().filter(matches).order_by(Upper("username"))


def staff_who(*capabilities: Can, besides: Collection[int | None] = ()) -> list[int]:
    return [pk for pk in Prepared(_staff_ids, capabilities=capabilities) if pk not in besides]


def _staff_ids(capabilities: Collection[Can]) -> QuerySet[Player, int]:
    roles = [role for role, granted in CAPABILITIES.items() if granted.intersection(capabilities)]
    return Player.objects.staff().filter(role__in=roles, status=Player.Status.ACTIVE).values_list("pk", flat=True)


def usernames(ids: Iterable[int | None]) -> dict[int, str]:
    wanted = set(filter(None, ids))
    return dict(Prepared(lambda ids: Player.objects.filter(pk__in=ids).values_list("pk", "username"), wanted))
