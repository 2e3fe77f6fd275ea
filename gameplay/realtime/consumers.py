"""The two kinds of socket: a table's, and any other page's."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial
from typing import Any

from casino.clock import outages, room_time
from casino.core.db.errors import UNAVAILABLE
from casino.core.db.thread_pool import in_thread
from casino.core.errors import DealerRefused, Refused, describe
from casino.players.sessions import NOBODY
from gameplay.dealer import commands
from gameplay.dealer.visibility import milliseconds
from tables.models import Table
from tables.seats import seating

from . import metrics, protocol, seat_requests
from .base_consumer import RoomConsumer
from .coaching import handle_coach
from .hub import page_heartbeat
from .live_table import LiveTable
from .protocol import Close

logger = logging.getLogger(__name__)

ANONYMOUS_SECONDS = 10  # for a socket with no sign-in to name a public feed


class PageConsumer(RoomConsumer):
    """The socket of any page but a table's. It only watches."""

    max_command_bytes = protocol.MAX_PAGE_COMMAND_BYTES

    async def join(self) -> None:
        self.hub.join_page(self.viewer)
        self.viewer.send(page_heartbeat())
        if self.viewer.sign_in == NOBODY:
            asyncio.get_running_loop().call_later(ANONYMOUS_SECONDS, self._drop_if_idle)

    async def handle(self, command: commands.Command) -> dict[str, Any]:
        if not isinstance(command, protocol.Watch):
            raise Refused("That command needs a table's socket.", code="malformed")
        self.watch(command)
        if self.viewer.sign_in == NOBODY:
            self._drop_if_idle()
        return {}

    def _drop_if_idle(self) -> None:
        if not self.reader.feeds:
            self.viewer.drop(Close.SIGNED_OUT)


class TableConsumer(RoomConsumer):
    table: LiveTable

    async def join(self) -> None:
        if self.viewer.sign_in == NOBODY:
            return self.viewer.drop(Close.SIGNED_OUT)
        try:
            self.table = await self.hub.join(self.table_id, self.viewer)
        except Table.DoesNotExist:
            self.viewer.drop(Close.NO_TABLE)
        except Exception as error:
            logger.error("Table %s cannot be shown: %s", self.table_id, describe(error))
            self.viewer.drop(Close.TRY_LATER)

    async def handle(self, command: commands.Command) -> dict[str, Any]:
        player_id = self.viewer.sign_in.player_id
        match command:
            case commands.Answer():
                await self._move(command, player_id)
            case commands.SendSeeds():
                await self.table.play(lambda dealer: dealer.handle(player_id, command))
            case protocol.SeatCommand():
                await in_thread(seat_requests.handle, command, self.table_id, player_id, self.hub.backlog_since)
                with suppress(DealerRefused, *UNAVAILABLE):  # it has committed, and the clock would call the dealer too
                    await self.table.call_dealer()
            case protocol.Watch():
                self.watch(command)
            case protocol.Sync():
                self.table.send_snapshot(self.viewer)
            case protocol.ChatCommand():
                return await self.hub.chat.handle(command, self.table_id, self.viewer)
            case protocol.Coach():
                return handle_coach(self.table.state, player_id, command.cards)
            case protocol.Quote():
                quote = await in_thread(partial(seating.quote, table_id=self.table_id, player_id=player_id))
                until = quote.removed_until
                removed = {"removed_until": milliseconds(until.timestamp())} if until else {}
                amounts = {"wallet": quote.wallet, "min": quote.least, "max": quote.most, "allowance": quote.allowance}
                return amounts | removed
        return {}

    async def _move(self, command: commands.Answer, player_id: int) -> None:
        began = time.perf_counter()
        # An outage must not be charged to the time bank.
        tick = await in_thread(outages.peek) if self.table.state.in_overtime(room_time.time()) else None
        await self.table.play(lambda dealer: dealer.handle(player_id, command, tick))
        metrics.ACTIONS.observe(time.perf_counter() - began)
