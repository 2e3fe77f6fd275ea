"""What decides which feeds a person may watch, and which rendering of each they get."""

from collections.abc import Collection
from typing import NamedTuple

from casino.players.access import lacks_second_factor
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
    people = Player.objects.filter(pk__in=player_ids)
    players = {pk: Standpoint(zone=zone) for pk, zone in people.values_list("pk", "time_zone")}
    return players | {each.pk: Standpoint.of(each) for each in people.exclude(role="")}
