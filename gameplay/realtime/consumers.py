"""The table's socket: it reads commands, hands them on, and answers each one."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from casino.clock import outages, room_time
from casino.core.db.errors import UNAVAILABLE
from casino.core.db.thread_pool import in_thread
from casino.core.errors import DealerRefused, Refused, describe
from casino.players.sessions import NOBODY
from gameplay.dealer import commands
from gameplay.dealer.cash import TooLate
from gameplay.dealer.visibility import milliseconds
from tables.models import Table
from tables.seats import seating

from . import metrics, protocol, seat_requests
from .coaching import handle_coach
from .hub import Hub
from .live_table import LiveTable, Viewer
from .protocol import Close

logger = logging.getLogger(__name__)

MAX_SOCKETS = 40  # for one player, in one process


class TokenBucket:
    """A socket's rate limit. Refused commands drain it too, so a socket that keeps flooding goes below zero."""

    RATE, BURST, MAX_DEBT = 30, 60, 300

    def __init__(self) -> None:
        self.tokens, self.counted_at = float(self.BURST), time.monotonic()

    def spend(self, cost: int) -> bool:
        now = time.monotonic()
        self.tokens = min(self.tokens + (now - self.counted_at) * self.RATE, self.BURST) - cost
        self.counted_at = now
        return self.tokens >= 0

    @property
    def exhausted(self) -> bool:
        return self.tokens < -self.MAX_DEBT


class TableConsumer(AsyncWebsocketConsumer):
    """It has no channel of its own: the hub listens for the whole process."""

    table: LiveTable

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.hub = hub
        self.rate_limit = TokenBucket()
        self.viewer = Viewer(NOBODY)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Replaces Channels' loop, which starts a task for each message and sends all sockets through one thread."""
        self.scope, self.base_send = scope, send
        self.table_id = int(scope["url_route"]["kwargs"]["table_id"])
        writer = asyncio.create_task(self._write())
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                await getattr(self, get_handler_name(message))(message)
        finally:
            writer.cancel()
            self.hub.leave(self.table_id, self.viewer)

    async def connect(self) -> None:
        try:
            self.viewer.sign_in = await self.hub.sign_ins.submit(
                self.scope["cookies"].get(settings.SESSION_COOKIE_NAME, "")
            )
        except UNAVAILABLE:
            await self.accept()  # only an open socket can be told why it is closed
            return self.viewer.drop(Close.TRY_LATER)
        await self.accept()
        if self.viewer.sign_in == NOBODY:
            return self.viewer.drop(Close.SIGNED_OUT)
        if len(self.hub.viewers.get(self.viewer.sign_in.player_id, ())) >= MAX_SOCKETS:
            return self.viewer.drop(Close.TOO_MUCH)
        try:
            self.table = await self.hub.join(self.table_id, self.viewer)
        except Table.DoesNotExist:
            self.viewer.drop(Close.NO_TABLE)
        except Exception as error:
            logger.error("Table %s cannot be shown: %s", self.table_id, describe(error))
            self.viewer.drop(Close.TRY_LATER)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.viewer.dropped:
            return
        try:
            self._charge(1)
            command = protocol.read(text_data)
            self._charge(command.cost - 1)
            reply = {"type": "ok", "id": command.id} | await self._handle(command)
        except TooLate as late:
            reply = _error(text_data, late.code, str(late)) | {"missed": late.missed.kind}
        except Refused as refusal:
            reply = _error(text_data, refusal.code, str(refusal))
        except UNAVAILABLE:
            reply = _error(text_data, "unavailable", "The room cannot reach its database. Try again.")
        except Exception:  # unanswered, it would be sent again on every new connection
            logger.exception("A command failed at table %s.", self.table_id)
            reply = _error(text_data, "refused", "Something went wrong in the room.")
        self.viewer.send(protocol.write(reply))
        if self.rate_limit.exhausted:
            self.viewer.drop(Close.TOO_MUCH)

    def _charge(self, cost: int) -> None:
        if not self.rate_limit.spend(cost):
            raise Refused("Too many commands. Wait a moment.", code="too_fast")

    async def _handle(self, command: commands.Command) -> dict[str, Any]:
        """Returns what the `ok` adds."""
        player_id = self.viewer.sign_in.player_id
        match command:
            case commands.Answer():
                await self._move(command, player_id)
            case commands.SendSeeds():
                await self.table.play(lambda dealer: dealer.handle(player_id, command))
            case protocol.SeatCommand():
                await in_thread(seat_requests.handle, command, self.table_id, player_id)
                with suppress(DealerRefused, *UNAVAILABLE):  # it has committed, and the clock would call the dealer too
                    await self.table.call_dealer()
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
                return {"wallet": quote.wallet, "min": quote.least, "max": quote.most} | removed
        return {}

    async def _move(self, command: commands.Answer, player_id: int) -> None:
        began = time.perf_counter()
        # An outage must not be charged to the time bank.
        tick = await in_thread(outages.peek) if self.table.state.in_overtime(room_time.time()) else None
        await self.table.play(lambda dealer: dealer.handle(player_id, command, tick))
        metrics.ACTIONS.observe(time.perf_counter() - began)

    async def _write(self) -> None:
        outbox = self.viewer.outbox
        with suppress(OSError, RuntimeError):  # the socket has closed
            while isinstance(item := await outbox.get(), str):
                await self.base_send({"type": "websocket.send", "text": item, "bytes": None})
            await self.close(item.value)


def _error(text: str | None, code: str, message: str) -> dict[str, Any]:
    metrics.REFUSALS.labels(code).inc()
    return {"type": "error", "id": protocol.read_id(text), "code": code, "message": message}
