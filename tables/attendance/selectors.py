from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Upper

from casino.players.models import Player
from tables.guests import may_see

from .models import Choice, Occasion

MOST_NAMES = 100


class Names(NamedTuple):
    first: list[str]
    total: int

    @classmethod
    def of(cls, players: QuerySet[Player]) -> "Names":
        first = list(players.order_by(Upper("username")).values_list("username", flat=True)[:MOST_NAMES])
        return cls(first, players.count() if len(first) == MOST_NAMES else len(first))

    @property
    def more(self) -> int:
        return self.total - len(self.first)


def unanswered(occasion: Occasion) -> QuerySet[Player]:
    return occasion.invited().exclude(pk__in=occasion.players_in()).exclude(pk__in=occasion.answers.values("player"))


def answered(occasion: Occasion, *choices: Choice) -> QuerySet[Player]:
    """Leaves out whoever may no longer play, or no longer see it."""
    answers = occasion.answers.filter(choice__in=choices)
    gave_it = may_see(occasion.guest_list_id).filter(pk__in=answers.values("player"))
    return gave_it.exclude(Player.objects.is_restricted("pk"))


class Attendance:
    """Who is coming. Each part is read when it is first asked for."""

    def __init__(self, occasion: Occasion) -> None:
        self.occasion = occasion
        self.least, self.most = occasion.least_and_most

    @cached_property
    def coming(self) -> Names:
        return Names.of(self.occasion.players_in())

    @cached_property
    def maybe(self) -> Names:
        return Names.of(answered(self.occasion, Choice.MAYBE))

    @cached_property
    def out(self) -> Names:
        return Names.of(answered(self.occasion, Choice.OUT))

    @cached_property
    def silent(self) -> Names:
        return Names.of(unanswered(self.occasion))

    @property
    def needed(self) -> int:
        return max(self.least - self.coming.total, 0)

    @property
    def is_full(self) -> bool:
        return self.coming.total >= self.most
