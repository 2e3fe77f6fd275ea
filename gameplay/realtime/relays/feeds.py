"""Renders each feed that this process's sockets watch, once for all of them, and sends them the difference."""

import asyncio
import logging
import time

from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404

from casino.core.db.thread_pool import in_background
from casino.core.errors import NotAllowed, describe
from casino.live import patches
from casino.live.feeds import Edition
from gameplay.realtime import protocol
from gameplay.realtime.protocol import Close

from .news import Reader

logger = logging.getLogger(__name__)

RENDER_SHARE = 0.2  # of a core, however many editions are watched
SOONEST = 0.25  # seconds between two renderings of an edition, for a newcomer's sake
CROWD, CROWD_DELAY = 2000, 0.4  # sockets, and the seconds more that so many wait: writing to them is the main cost
BURST, BURST_PAUSE = 50, 0.004  # sockets that are written to in one go, and the seconds left to the tables after that


class Audience:
    """Those who watch one edition."""

    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.address = edition.address.sign()
        self.readers: dict[Reader, int | None] = {}  # and the number of the rendering that each has
        self.lines: list[str] = []
        self.number = 0
        self.rendered_at = self.due_at = 0.0
        self.sending: asyncio.Task[None] | None = None

    @property
    def interval(self) -> float:
        """The seconds between two renderings."""
        return self.edition.address.feed.seconds + CROWD_DELAY * min(len(self.readers) / CROWD, 1)

    async def send(self, readers: list[Reader], lines: list[str], patch: patches.Patch | None) -> None:
        """`patch` is None if nothing has changed. Whoever lacks the rendering before gets all the lines."""
        self.lines, self.number = lines, self.number + (patch is not None)
        update, whole = self._message(patch or []), b""
        behind = (reader for reader in readers if self.readers.get(reader, self.number) != self.number)
        for count, reader in enumerate(behind, 1):
            if self.readers[reader] == self.number - 1 and patch is not None:
                reader.viewer.send(update)
            else:
                reader.viewer.send(whole := whole or self._message(list(lines)))
            self.readers[reader] = self.number
            if count % BURST == 0:
                await asyncio.sleep(BURST_PAUSE)

    def _message(self, patch: patches.Patch) -> bytes:
        return protocol.write({"type": "feed", "feed": self.address, "patch": patch})


class FeedRelay:
    def __init__(self) -> None:
        self._audiences: dict[Edition, Audience] = {}
        self._editions: dict[Reader, set[Edition]] = {}
        self._watched = asyncio.Event()

    def place(self, reader: Reader) -> None:
        """Checks the reader's access, and puts them in the audiences that they now belong to."""
        try:
            editions = {each.edition(reader.news, signed_in=bool(reader.player_id)) for each in reader.feeds}
        except NotAllowed:
            self.leave(reader)
            reader.viewer.drop(Close.OUT_OF_DATE)
            return
        self._move(reader, editions)

    def leave(self, reader: Reader) -> None:
        self._move(reader, set())

    def _move(self, reader: Reader, editions: set[Edition]) -> None:
        before = self._editions.pop(reader, set())
        for edition in before - editions:
            del self._audiences[edition].readers[reader]
            if not self._audiences[edition].readers:
                del self._audiences[edition]
        for edition in editions - before:
            audience = self._audiences.get(edition) or self._audiences.setdefault(edition, Audience(edition))
            audience.readers[reader] = None
            audience.due_at = min(audience.due_at, audience.rendered_at + SOONEST)
        if editions:
            self._editions[reader] = editions
            self._watched.set()

    async def render_due(self) -> None:
        """One at a time, the longest due first."""
        if not self._audiences:
            self._watched.clear()
            await self._watched.wait()
        now = time.monotonic()
        due = [each for each in self._audiences.values() if each.due_at <= now]
        for audience in sorted(due, key=lambda each: each.due_at):
            if audience.readers and (audience.sending is None or audience.sending.done()):
                await self._render(audience)

    async def _render(self, audience: Audience) -> None:
        feed = audience.edition.address.feed
        audience.rendered_at = time.monotonic()
        audience.due_at = audience.rendered_at + audience.interval
        readers = list(audience.readers)  # one who comes later may have a newer page than this rendering
        try:
            (lines, patch), cost = await in_background(_changes, audience.edition, audience.lines)
        except (NotAllowed, Http404, ObjectDoesNotExist):
            for reader in readers:
                reader.viewer.drop(Close.OUT_OF_DATE)
        except Exception as error:
            logger.warning("The feed %s cannot be shown: %s", feed.name, describe(error))
        else:
            audience.sending = asyncio.create_task(audience.send(readers, lines, patch))
            await asyncio.sleep(cost / RENDER_SHARE - cost)


def _changes(edition: Edition, old: list[str]) -> tuple[list[str], patches.Patch | None]:
    lines = patches.lines_of(edition.render())
    return lines, None if lines == old else patches.between(old, lines)
