"""Keeps each socket that has asked for it up to date with its owner's news."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any

import msgspec
from django.template.loader import render_to_string

from casino.core import formats
from casino.core.db.errors import UNAVAILABLE
from casino.core.db.thread_pool import in_background
from casino.core.errors import describe
from casino.live.feeds import Address
from casino.live.news import find
from casino.room.readers import as_read_by
from gameplay.realtime import protocol
from gameplay.realtime.viewers import Viewer

logger = logging.getLogger(__name__)

BATCH = 400  # players
SWEEP_SHARE = 0.01  # of a core
SOONEST_SWEEP, LATEST_SWEEP = 1, 10  # seconds


@dataclass(eq=False)
class Reader:
    """A socket, and what it watches."""

    viewer: Viewer
    table_id: int = 0  # unless it shows a table
    locale: str = formats.DEFAULT  # its page's
    wanted: frozenset[str] = frozenset()  # the news that it is sent
    feeds: list[Address] = field(default_factory=list)
    needed: frozenset[str] = frozenset()  # the news that is read for it
    news: dict[str, Any] = field(default_factory=dict)
    is_new: bool = True  # whether what it watches has changed since its news was read

    @property
    def player_id(self) -> int:
        return self.viewer.sign_in.player_id

    def tell(self, news: dict[str, Any]) -> None:
        wanted = {name: msgspec.json.encode(value) for name, value in news.items() if name in self.wanted}
        if items := {name: _item(name, json, self.locale) for name, json in wanted.items()}:
            self.viewer.send(protocol.write({"type": "news", "news": items}))


class NewsRelay:
    def __init__(self, on_change: Callable[[Reader], None]) -> None:
        self._on_change = on_change
        self._readers: defaultdict[int, set[Reader]] = defaultdict(set)  # by player
        self._stale: dict[int, None] = {}  # players, in the order of asking
        self._any_stale = asyncio.Event()
        self._reading = asyncio.Lock()  # so that an older reading never follows a newer one

    def join(self, reader: Reader) -> None:
        self._readers[reader.player_id].add(reader)
        reader.is_new = True
        self.mark_stale([reader.player_id])

    def leave(self, reader: Reader) -> None:
        self._readers[reader.player_id].discard(reader)
        if not self._readers[reader.player_id]:
            del self._readers[reader.player_id]

    def mark_stale(self, player_ids: Iterable[int] | None) -> None:
        """None stands for everyone."""
        self._stale.update((pk, None) for pk in player_ids or self._readers if pk in self._readers)
        if self._stale:
            self._any_stale.set()

    async def refresh_stale(self) -> None:
        await self._any_stale.wait()
        batch = list(islice(self._stale, BATCH))
        for player_id in batch:
            del self._stale[player_id]
        if not self._stale:
            self._any_stale.clear()
        await self._refresh(batch)

    async def sweep(self) -> None:
        """Finds what no message told of: within a second in a small room, and less often where that costs more."""
        players, cost = list(self._readers), 0.0
        for start in range(0, len(players), BATCH):
            cost += await self._refresh(players[start : start + BATCH])
        await asyncio.sleep(min(max(cost / SWEEP_SHARE, SOONEST_SWEEP), LATEST_SWEEP))

    async def _refresh(self, player_ids: list[int]) -> float:
        """Returns the CPU time that the reading took."""
        async with self._reading:
            readers = {reader: reader.needed for pk in player_ids for reader in self._readers.get(pk, ())}
            askers = defaultdict(set)
            for reader, needed in readers.items():
                for name in needed:
                    askers[name, reader.locale].add(reader.player_id)
            found, cost = await in_background(_read, askers)
            for reader, needed in readers.items():
                if needed is reader.needed and not reader.viewer.dropped:  # else it has gone, or asked anew
                    read = {name: found.get((name, reader.locale)) for name in needed}
                    own = {name: values[reader.player_id] for name, values in read.items() if values}
                    if self._update(reader, own):
                        await asyncio.sleep(0)
            return cost

    def _update(self, reader: Reader, own: dict[str, Any]) -> bool:
        changes = {name: value for name, value in own.items() if name not in reader.news or reader.news[name] != value}
        if not (changes or reader.is_new):
            return False
        reader.news |= changes
        reader.is_new = False
        reader.tell(changes)
        self._on_change(reader)
        return True


def _read(askers: dict[tuple[str, str], set[int]]) -> dict[tuple[str, str], dict[int, Any]]:
    """By name and locale. A source that fails is left out, and does not hold up the others."""
    found = {}
    for (name, locale), player_ids in askers.items():
        try:
            with as_read_by(None, locale):
                found[name, locale] = find(name).of(player_ids)
        except UNAVAILABLE:
            raise
        except Exception as error:
            logger.error("The news %s cannot be read: %s", name, describe(error))
    return found


@lru_cache(maxsize=1024)
def _item(name: str, json: bytes, locale: str) -> dict[str, Any]:
    """Many people's news is the same, and is rendered once."""
    value, source = msgspec.json.decode(json), find(name)
    if not source.template:
        return {"value": value}
    with as_read_by(None, locale):
        return {"value": value, "html": str.strip(render_to_string(source.template, {source.name: value}))}
