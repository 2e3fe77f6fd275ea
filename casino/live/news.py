"""A person's own news: small facts that each of their open pages keeps current, such as their balance.

An app declares its sources in its `news.py`. A web process reads them for many players at once: on connecting, when
told that something has `changed`, and every few seconds regardless, because that message can be lost.
"""

from collections.abc import Callable, Collection, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from django.db import transaction
from django.http import HttpRequest

from casino.core.messaging.bus import bus

GROUP = "news"

Read = Callable[[Collection[int]], Mapping[int, Any]]


class Source(NamedTuple):
    read: Read
    default: Any  # for a player whom `read` leaves out
    template: str  # gets the value under the source's name, and nothing else

    def of(self, player_ids: Collection[int]) -> dict[int, Any]:
        found = self.read(player_ids)
        return {pk: found.get(pk, self.default) for pk in player_ids}


SOURCES: dict[str, Source] = {}


def source(name: str, *, default: Any = (), template: str = "") -> Callable[[Read], Read]:
    """Declares a function from players' ids to what each may know, as JSON. More players must not take more queries."""

    def declare(read: Read) -> Read:
        SOURCES[name] = Source(read, default, template)
        return read

    return declare


def changed(player_ids: Collection[int] | None = None) -> None:
    """Has these players' news, or everyone's, read again as soon as the caller's transaction commits."""
    if player_ids is None or player_ids:
        message = {"type": "news", "players": player_ids and list(player_ids)}
        transaction.on_commit(partial(bus.publish, GROUP, message), robust=True)


def context(request: HttpRequest) -> dict[str, object]:
    """Gives templates each source by its name. It is read only by a page that shows it."""

    def read(source: Source) -> Any:
        player_id = request.user.pk or 0
        return source.of([player_id])[player_id]

    return {name: cache(partial(read, source)) for name, source in SOURCES.items()}
