"""A web process's tables and sockets, and the background jobs that keep them in step with the database."""

import asyncio
import logging
import time
import uuid
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress

from casino.clock import heartbeats, room_time
from casino.core.db.errors import UNAVAILABLE
from casino.core.db.thread_pool import Batcher, in_thread, longest_wait
from casino.core.errors import describe
from casino.core.messaging.bus import Message, bus
from casino.live import news
from casino.players import sessions
from gameplay.chat import messages
from gameplay.dealer.state import FROZEN, TableState
from gameplay.dealer.visibility import milliseconds
from gameplay.runtime import services, store
from gameplay.runtime.encoding import decode
from tables.guests import shut_out
from tables.models import Table

from . import metrics, protocol, sign_in_checks
from .live_table import LiveTable
from .protocol import Close
from .relays import chat
from .relays.feeds import BURST, BURST_PAUSE, FeedRelay
from .relays.news import NewsRelay, Reader
from .relays.turns import TurnRelay
from .viewers import Viewer, Writer

logger = logging.getLogger(__name__)

CATCH_UP_SECONDS = 1
QUIET_SECONDS = 4  # a heartbeat follows at the next catch-up
PAGE_HEARTBEAT_SECONDS = 20
NEWS_SECONDS = 0.2  # news that changes meanwhile is read in one batch
FEED_SECONDS = 0.05
CROWD = 10  # players arriving between two heartbeats


class Hub:
    def __init__(self) -> None:
        self.tables: dict[int, LiveTable] = {}
        self.viewers: defaultdict[int, set[Viewer]] = defaultdict(set)  # by player
        self.pages: set[Viewer] = set()  # the sockets that show no table
        self.writer = Writer()
        self.chat = chat.ChatRelay()
        self.news = NewsRelay(self._place)
        self.feeds = FeedRelay()
        self.turns = TurnRelay(self._follow, self._release)
        self.sign_ins = Batcher(sessions.identify, most=sign_in_checks.BATCH)
        self._sign_in_checks = sign_in_checks.SignInChecks(self.viewers)
        self._arrivals: set[int] = set()
        self._attended = asyncio.Event()  # while there is any socket
        self._clock_woke = asyncio.Event()
        self._loading: dict[int, asyncio.Future[TableState]] = {}
        self._caught_up_at = deque([room_time.uptime()], maxlen=2)
        self._process = uuid.uuid4().hex
        self._to_follow: asyncio.Queue[int] = asyncio.Queue()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        bus.listen(sessions.GROUP, lambda message: self._sign_in_checks.request(message["player"]))
        bus.listen(messages.GROUP, self.chat.receive)
        bus.listen(news.GROUP, lambda message: self.news.mark_stale(message["players"]))
        bus.listen(heartbeats.GROUP, lambda message: self._clock_woke.set())
        # These are read on another thread.
        metrics.SOCKETS.set_function(lambda: sum(map(len, self.viewers.copy().values())) - len(self.pages))
        metrics.PAGE_SOCKETS.set_function(lambda: len(self.pages))
        metrics.LIVE_TABLES.set_function(lambda: len(self.tables))
        jobs = [
            asyncio.create_task(_repeat(job, pause))
            for job, pause in [
                (self._record_heartbeat, heartbeats.EVERY_SECONDS),
                (self._catch_up, CATCH_UP_SECONDS),
                (self._sign_in_checks.check_requested, 0),
                (self.news.refresh_stale, NEWS_SECONDS),
                (self.feeds.render_due, FEED_SECONDS),
                (self._open_followed, 0),
                (self._send_page_heartbeats, PAGE_HEARTBEAT_SECONDS),
            ]
        ] + [
            asyncio.create_task(_repeat(job, pause, only_while=self._attended))
            for job, pause in [
                (self._check_guests, CATCH_UP_SECONDS),
                (self.chat.catch_up, chat.CATCH_UP_SECONDS),
                (self._sign_in_checks.check_everyone, CATCH_UP_SECONDS),
                (self.news.sweep, CATCH_UP_SECONDS),
            ]
        ]
        try:
            yield
        finally:
            for job in jobs:
                job.cancel()
            await asyncio.wait(jobs)

    async def join(self, table_id: int, viewer: Viewer) -> LiveTable:
        self.viewers[viewer.sign_in.player_id].add(viewer)
        self._attended.set()
        self._arrivals.add(viewer.sign_in.player_id)
        table = await self._open(table_id)
        if strangers := self._unseated(table, [viewer]):
            if await in_thread(shut_out, strangers):
                raise Table.DoesNotExist
            table = await self._open(table_id)  # it may have been released meanwhile
        table.viewers.add(viewer)
        table.send_snapshot(viewer)
        return table

    @property
    def backlog_since(self) -> float:
        """The uptime since which a command that is read now may have been waiting, if anything has stalled."""
        return self._caught_up_at[0]

    def join_page(self, viewer: Viewer) -> None:
        self.viewers[viewer.sign_in.player_id].add(viewer)
        self._attended.set()
        self.pages.add(viewer)

    def leave(self, reader: Reader) -> None:
        viewer, player_id = reader.viewer, reader.player_id
        viewer.dropped = True
        self.chat.leave(reader.table_id, viewer)
        for relay in (self.news, self.feeds, self.turns):
            relay.leave(reader)
        self.pages.discard(viewer)
        self.viewers[player_id].discard(viewer)
        if not self.viewers[player_id]:
            del self.viewers[player_id]
        if not self.viewers:
            self._attended.clear()
        if table := self.tables.get(reader.table_id):
            table.viewers.discard(viewer)
            self._release(reader.table_id)

    def _place(self, reader: Reader) -> None:
        self.turns.place(reader)
        self.feeds.place(reader)

    async def _open(self, table_id: int) -> LiveTable:
        if table_id not in self.tables:
            state = await self._load(table_id)
            if table_id not in self.tables:
                self.tables[table_id] = LiveTable(state, self._show_turns)
                bus.listen(services.group(table_id), self._show_published)
        return self.tables[table_id]

    def _release(self, table_id: int) -> None:
        if (table := self.tables.get(table_id)) and not table.viewers and table_id not in self.turns.followers:
            del self.tables[table_id]
            bus.ignore(services.group(table_id))

    def _follow(self, table_id: int) -> None:
        self._to_follow.put_nowait(table_id)

    async def _open_followed(self) -> None:
        """A table that cannot be read now is tried again at the next catch-up."""
        table_id = await self._to_follow.get()
        if table_id in self.turns.followers:
            self._show_turns((await self._open(table_id)).state)
            self._release(table_id)  # if its followers left meanwhile

    def _show_turns(self, state: TableState) -> None:
        if state.table_id in self.turns.followers:
            seats = state.hand.to_act if state.hand and state.setup.status != FROZEN else ()
            self.turns.show(state.table_id, {state.seats[number].player_id for number in seats})

    def _load(self, table_id: int) -> Awaitable[TableState]:
        """Those who arrive at a table together share one read."""
        if table_id not in self._loading:
            loading = self._loading[table_id] = asyncio.ensure_future(in_thread(store.load, table_id))
            loading.add_done_callback(lambda _: self._loading.pop(table_id))
        return asyncio.shield(self._loading[table_id])

    def _show_published(self, message: Message) -> None:
        if (table := self.tables.get(message["table"])) and message["n"] > table.state.version:
            table.show(decode(message["state"]))

    async def _record_heartbeat(self) -> None:
        """Skips the heartbeat while players wait for the database or to connect, so that this counts as an outage."""
        arrivals, self._arrivals = self._arrivals, set()
        while len(arrivals) < CROWD and longest_wait() < heartbeats.EVERY_SECONDS:
            self._clock_woke.clear()
            if await in_thread(heartbeats.record, self._process):
                return
            with suppress(TimeoutError):  # the clock rests
                await asyncio.wait_for(self._clock_woke.wait(), room_time.CHECK_SECONDS)
            self._arrivals.clear()

    async def _catch_up(self) -> None:
        """Reloads any table whose publish was lost, and tells quiet tables that they are up to date."""
        if self._to_follow.empty():
            for table_id in self.turns.followers.keys() - self.tables.keys():
                self._follow(table_id)
        versions = await in_thread(store.versions, list(self.tables)) if self.tables else {}
        self._caught_up_at.append(room_time.uptime())
        for table_id, version in versions.items():
            if not (table := self.tables.get(table_id)):
                continue
            if version > table.state.version:
                await self._reload(table)
            elif time.monotonic() - table.sent_at > QUIET_SECONDS:
                table.send_heartbeat()

    async def _check_guests(self) -> None:
        """Closes the sockets of those who watch a table that is private, and are no longer among its guests."""
        watching = {each for table in self.tables.values() for each in self._unseated(table, table.viewers)}
        for table_id, player_id in await in_thread(shut_out, watching) if watching else ():
            for viewer in self.viewers.get(player_id, set()) & (
                self.tables[table_id].viewers if table_id in self.tables else set()
            ):
                viewer.drop(Close.NO_TABLE)

    @staticmethod
    def _unseated(table: LiveTable, viewers: Iterable[Viewer]) -> set[tuple[int, int]]:
        """At a private table: its id with that of each viewer who has no seat."""
        state = table.state
        players = [viewer.sign_in.player_id for viewer in viewers] if state.setup.private else []
        return {(state.table_id, pk) for pk in players if state.seat_of(pk) is None}

    async def _reload(self, table: LiveTable) -> None:
        try:
            table.show(await in_thread(store.load, table.state.table_id))
        except UNAVAILABLE:
            raise
        except Exception as error:
            logger.error("Table %s cannot be shown: %s", table.state.table_id, describe(error))
            for viewer in table.viewers:
                viewer.drop(Close.TRY_LATER)

    async def _send_page_heartbeats(self) -> None:
        pages = list(self.pages)
        for start in range(0, len(pages), BURST):
            frame = page_heartbeat()
            for viewer in pages[start : start + BURST]:
                viewer.send(frame)
            await asyncio.sleep(BURST_PAUSE)


def page_heartbeat() -> bytes:
    return protocol.write({"type": "heartbeat", "now": milliseconds(room_time.time())})


async def _repeat(job: Callable[[], Awaitable[None]], pause: float, only_while: asyncio.Event | None = None) -> None:
    while True:
        try:
            await job()
        except Exception as error:
            logger.warning("%s failed: %s", job.__qualname__, describe(error))
        if only_while:
            await only_while.wait()
        await asyncio.sleep(pause)
