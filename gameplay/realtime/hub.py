"""A web process's tables and sockets, and the background jobs that keep them in step with the database."""

import asyncio
import logging
import time
import uuid
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from casino.clock import heartbeats
from casino.core.db.errors import UNAVAILABLE
from casino.core.db.thread_pool import Batcher, in_thread, longest_wait
from casino.core.errors import describe
from casino.core.messaging.bus import Listener, bus
from casino.core.messaging.layers import Message
from casino.players import sessions
from gameplay.chat import messages
from gameplay.dealer.state import TableState
from gameplay.runtime import services, store
from gameplay.runtime.encoding import decode

from . import chat_relay, metrics
from .live_table import LiveTable, Viewer
from .protocol import Close

logger = logging.getLogger(__name__)

CATCH_UP_SECONDS = 1
QUIET_SECONDS = 4  # a heartbeat follows at the next catch-up
SIGN_IN_SECONDS = 20
SIGN_IN_BATCH = 100
CROWD = 10  # players arriving between two heartbeats


class Hub:
    def __init__(self) -> None:
        self.tables: dict[int, LiveTable] = {}
        self.viewers: defaultdict[int, set[Viewer]] = defaultdict(set)  # by player
        self.chat = chat_relay.ChatRelay()
        self.sign_ins = Batcher(sessions.identify, most=SIGN_IN_BATCH)
        self._arrivals: set[int] = set()
        self._loading: dict[int, asyncio.Future[TableState]] = {}
        self._process = uuid.uuid4().hex
        self._listener = Listener(self._receive)
        self._to_recheck: asyncio.Queue[int] = asyncio.Queue()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        bus.attach(asyncio.get_running_loop())
        self._listener.add(sessions.GROUP)
        self._listener.add(messages.GROUP)
        metrics.SOCKETS.set_function(lambda: sum(map(len, self.viewers.copy().values())))  # read on another thread
        metrics.LIVE_TABLES.set_function(lambda: len(self.tables))
        jobs = [
            asyncio.create_task(_repeat(job, pause))
            for job, pause in [
                (self._listener.run, 1),
                (self._record_heartbeat, heartbeats.EVERY_SECONDS),
                (self._catch_up, CATCH_UP_SECONDS),
                (self.chat.catch_up, chat_relay.CATCH_UP_SECONDS),
                (self._check_everyone, SIGN_IN_SECONDS),
                (self._check_on_request, 0),
            ]
        ]
        try:
            yield
        finally:
            for job in jobs:
                job.cancel()
            await asyncio.wait(jobs)
            await bus.close()

    async def join(self, table_id: int, viewer: Viewer) -> LiveTable:
        self.viewers[viewer.sign_in.player_id].add(viewer)
        self._arrivals.add(viewer.sign_in.player_id)
        if table_id not in self.tables:
            state = await self._load(table_id)
            if table_id not in self.tables:
                self.tables[table_id] = LiveTable(state)
                self._listener.add(services.group(table_id))
        table = self.tables[table_id]
        table.viewers.add(viewer)
        table.send_snapshot(viewer)
        return table

    def leave(self, table_id: int, viewer: Viewer) -> None:
        player_id = viewer.sign_in.player_id
        self.chat.leave(table_id, viewer)
        self.viewers[player_id].discard(viewer)
        if not self.viewers[player_id]:
            del self.viewers[player_id]
        if table := self.tables.get(table_id):
            table.viewers.discard(viewer)
            if not table.viewers:
                del self.tables[table_id]
                self._listener.discard(services.group(table_id))

    def _load(self, table_id: int) -> Awaitable[TableState]:
        """Those who arrive at a table together share one read."""
        if table_id not in self._loading:
            loading = self._loading[table_id] = asyncio.ensure_future(in_thread(store.load, table_id))
            loading.add_done_callback(lambda _: self._loading.pop(table_id))
        return asyncio.shield(self._loading[table_id])

    def _receive(self, message: Message) -> None:
        if message["type"] == "recheck":
            self._to_recheck.put_nowait(message["player"])
        elif message["type"] == "line":
            self.chat.receive(message)
        elif (table := self.tables.get(message["table"])) and message["n"] > table.state.version:
            table.show(decode(message["state"]))

    async def _record_heartbeat(self) -> None:
        """Skips the heartbeat while players wait for the database or to connect, so that this counts as an outage."""
        arrivals, self._arrivals = self._arrivals, set()
        if len(arrivals) < CROWD and longest_wait() < heartbeats.EVERY_SECONDS:
            await in_thread(heartbeats.record, self._process)

    async def _catch_up(self) -> None:
        """Reloads any table whose publish was lost, and tells quiet tables that they are up to date."""
        if not self.tables:
            return
        for table_id, version in (await in_thread(store.versions, list(self.tables))).items():
            if not (table := self.tables.get(table_id)):
                continue
            if version > table.state.version:
                await self._reload(table)
            elif time.monotonic() - table.sent_at > QUIET_SECONDS:
                table.send_heartbeat()

    async def _reload(self, table: LiveTable) -> None:
        try:
            table.show(await in_thread(store.load, table.state.table_id))
        except UNAVAILABLE:
            raise
        except Exception as error:
            logger.error("Table %s cannot be shown: %s", table.state.table_id, describe(error))
            for viewer in table.viewers:
                viewer.drop(Close.TRY_LATER)

    async def _check_everyone(self) -> None:
        players = list(self.viewers)
        for start in range(0, len(players), SIGN_IN_BATCH):
            await self._check(players[start : start + SIGN_IN_BATCH])

    async def _check_on_request(self) -> None:
        await self._check([await self._to_recheck.get()])

    async def _check(self, player_ids: list[int]) -> None:
        """Closes the sockets of those who are no longer signed in."""
        if viewers := [viewer for player_id in player_ids for viewer in self.viewers.get(player_id, ())]:
            lapsed = await in_thread(sessions.lapsed, {viewer.sign_in for viewer in viewers})
            for viewer in viewers:
                if viewer.sign_in in lapsed:
                    viewer.drop(Close.SIGNED_OUT)


async def _repeat(job: Callable[[], Awaitable[None]], pause: float) -> None:
    while True:
        try:
            await job()
        except Exception as error:
            logger.warning("%s failed: %s", job.__qualname__, describe(error))
        await asyncio.sleep(pause)
