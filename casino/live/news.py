"""A person's own news: small facts that each of their open pages keeps current, such as their balance.

An app declares its sources in its `news.py`. A web process reads them for many players at once: on connecting, when
told that something has `changed`, and every few seconds regardless, because that message can be lost.
"""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, NamedTuple

from django.http import HttpRequest

from casino.core.errors import Refused
from casino.core.messaging.bus import bus

GROUP = "news"

NAME = re.compile(r"(\w+)(?::([1-9][0-9]{0,14}))?")  # a source's, and the id of what it is about

Read = Callable[..., Mapping[int, Any]]


class Source(NamedTuple):
    name: str
    read: Read
    default: Any  # for a player whom `read` leaves out
    template: str  # gets the value under the source's name, and nothing else
    has_subject: bool  # whether `read` also takes the id of one thing, such as a tournament
    subject: int = 0

    def of(self, player_ids: Collection[int]) -> dict[int, Any]:
        found = self.read(player_ids, self.subject) if self.has_subject else self.read(player_ids)
        return {pk: found.get(pk, self.default) for pk in player_ids}

    def of_reader(self, request: HttpRequest) -> Any:
        """It is read once for a request."""
        player_id = request.user.pk or 0
        known, key = vars(request).setdefault("news", {}), (self.name, self.subject, player_id)
        if key not in known:
            known[key] = self.of([player_id])[player_id]
        return known[key]


SOURCES: dict[str, Source] = {}


def source(name: str, *, default: Any = (), template: str = "", has_subject: bool = False) -> Callable[[Read], Read]:
    """Declares a function from players' ids to what each may know, as JSON. More players must not take more queries."""

    def declare(read: Read) -> Read:
        SOURCES[name] = Source(name, read, default, template, has_subject)
        return read

    return declare


def find(name: str) -> Source:
    """By a name such as "unread", or "own_entry:7" for a source that has a subject."""
    match = NAME.fullmatch(name)
    if not match or not (found := SOURCES.get(match[1])) or found.has_subject != bool(match[2]):
        raise Refused(f"There is no news called {name[:40]}.", code="malformed")
    return found._replace(subject=int(match[2] or 0))


def changed(player_ids: Collection[int] | None = None) -> None:
    """Has these players' news, or everyone's, read again as soon as the caller's transaction commits."""
    if player_ids is None or player_ids:
        bus.publish_on_commit(GROUP, {"type": "news", "players": player_ids and list(player_ids)})


def context(request: HttpRequest) -> dict[str, object]:
    """Gives templates each source by its name. It is read only by a page that shows it."""
    return {name: partial(each.of_reader, request) for name, each in SOURCES.items() if not each.has_subject}
