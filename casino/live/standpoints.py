"""What decides which feeds a person may watch, and which rendering of each they get."""

from collections.abc import Collection
from typing import NamedTuple

from casino.core.db.prepared import Prepared
from casino.players.access import lacks_second_factor, with_second_factor
from casino.players.models import Player

from . import news


class Standpoint(NamedTuple):
    role: str = ""  # none until they have two-factor sign-in
    zone: str = ""  # the room's, unless they have their own

    @classmethod
    def of(cls, player: Player) -> "Standpoint":
        return cls("" if lacks_second_factor(player) else player.role, player.time_zone)


@news.source("standpoint", default=Standpoint())
def standpoints(player_ids: Collection[int]) -> dict[int, Standpoint]:
    people = Prepared(lambda ids: Player.objects.filter(pk__in=ids).values_list("pk", "role", "time_zone"), player_ids)
    staff = [pk for pk, role, _ in people if role]
    protected = with_second_factor(staff) if staff else ()
    return {pk: Standpoint(role if pk in protected else "", zone) for pk, role, zone in people}
