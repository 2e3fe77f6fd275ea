"""Who may see a private game: its guests, and the staff who see the floor. To anyone else it does not exist."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Q, QuerySet

from casino.core.db.prepared import Prepared
from casino.core.errors import Refused
from casino.live import news
from casino.players.models import Player
from casino.players.roles import CAPABILITIES, Can

from .models import Guest, GuestList, Table, new_token

GuestOf = tuple[int, ...] | None  # the lists that someone is on; None for those who see every game

SEE_ALL = [role for role, can in CAPABILITIES.items() if Can.SEE_FLOOR in can]


def guest_of(player_ids: Collection[int]) -> dict[int, GuestOf]:
    """It leaves out players who are on no list."""
    lists, staff = defaultdict(list), set()
    for pk, role, list_id in Prepared(_memberships, player_ids):
        lists[pk].append(list_id)
        if role in SEE_ALL:
            staff.add(pk)
    return {pk: None if pk in staff else tuple(ids) for pk, ids in lists.items()}


def _memberships(player_ids: Collection[int]) -> QuerySet[Player, Any]:
    people = Player.objects.filter(Q(role__in=SEE_ALL) | Q(guest_of__isnull=False), pk__in=player_ids)
    return people.order_by("guest_of__guest_list").values_list("pk", "role", "guest_of__guest_list")


def lists_of(player_id: int) -> GuestOf:
    return guest_of([player_id]).get(player_id, ())


def seen_by(lists: GuestOf, column: str = "guest_list") -> Q:
    """A filter for tables, tournaments or series."""
    return Q() if lists is None else Q(**{column: None}) | Q(**{f"{column}__in": lists})


def may_see(list_id: int | None) -> QuerySet[Player]:
    """Those who may see a game that has this list, or none."""
    guests = Guest.objects.filter(guest_list=list_id or 0).values("player")
    return Player.objects.filter(Q(pk__in=guests) | Q(role__in=SEE_ALL) if list_id else Q())


def admitted(list_id: int | None, player_ids: Collection[int]) -> set[int]:
    """Those of these players who may see it. A game with no list takes no query."""
    if list_id is None:
        return set(player_ids)
    return set(may_see(list_id).filter(pk__in=player_ids).values_list("pk", flat=True))


def shut_out(watching: Collection[tuple[int, int]]) -> list[tuple[int, int]]:
    """Those of these pairs of a table and a player in which the player may not see the table."""
    guarded = dict(Prepared(_private_among, {table for table, _ in watching}))
    lists = guest_of({player for _, player in watching})
    return [(table, pk) for table, pk in watching if table in guarded and not _is_on(lists.get(pk, ()), guarded[table])]


def _private_among(table_ids: Collection[int]) -> QuerySet[Table, Any]:
    return Table.objects.filter(pk__in=table_ids, private=True).values_list("pk", "guest_list")


def _is_on(lists: GuestOf, list_id: int | None) -> bool:
    return lists is None or list_id in lists


def require_guest(list_id: int | None, player_id: int) -> None:
    """For taking a place, in a transaction. It locks the guest against removal, and puts staff on the list."""
    if list_id is None or Guest.objects.select_for_update().filter(guest_list=list_id, player=player_id).first():
        return
    if not admitted(list_id, [player_id]):
        raise Refused("This game is private, and you are not on its guest list.")
    add(list_id, [player_id])


def match_setting(row: Any, playing: Iterable[int] = ()) -> None:
    """Gives a private table, tournament or series a list if it has none, and puts those already `playing` on it."""
    if not row.private:
        row.guest_list = None
        return
    row.guest_list = row.guest_list or GuestList.objects.create(token=new_token())
    add(row.guest_list.pk, playing)


def add(list_id: int, player_ids: Iterable[int]) -> None:
    guests = [Guest(guest_list_id=list_id, player_id=pk) for pk in player_ids]
    Guest.objects.bulk_create(guests, ignore_conflicts=True)
    news.changed([guest.player_id for guest in guests])
