"""What every socket does: it signs in, reads commands within a rate limit, and answers each one."""

import logging
import time
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from casino.core import formats
from casino.core.db.errors import UNAVAILABLE, why_unavailable
from casino.core.errors import NotAllowed, Refused
from casino.core.formats import locales
from casino.live import news
from casino.live.feeds import Address
from gameplay.dealer import commands
from gameplay.dealer.cash import TooLate

from . import metrics, protocol
from .hub import Hub
from .protocol import Close
from .relays.news import Reader
from .relays.turns import SEATS, TURNS
from .viewers import Viewer

logger = logging.getLogger(__name__)

MAX_SOCKETS = 40  # for one player, in one process
MAX_SUBJECTS = 4  # news about one thing, such as a tournament, takes queries of its own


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


class RoomConsumer(AsyncWebsocketConsumer):
    """It has no channel of its own: the hub listens for the whole process."""

    max_command_bytes = protocol.MAX_COMMAND_BYTES

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.hub = hub
        self.rate_limit = TokenBucket()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Replaces Channels' loop, which starts a task for each message and sends all sockets through one thread."""
        self.scope, self.base_send = scope, send
        self.table_id = int(scope["url_route"]["kwargs"].get("table_id", 0))
        self.viewer = Viewer(self.hub.writer, scope["state"]["transport"], self.close_if_open)
        self.reader = Reader(self.viewer, self.table_id, locales.of_socket(scope.get("query_string", b"")))
        try:
            with formats.override(formats.Formats.of(self.reader.locale)):
                while (message := await receive())["type"] != "websocket.disconnect":
                    await getattr(self, get_handler_name(message))(message)
        finally:
            self.hub.leave(self.reader)

    async def connect(self) -> None:
        try:
            self.viewer.sign_in = await self.hub.sign_ins.submit(
                self.scope["cookies"].get(settings.SESSION_COOKIE_NAME, "")
            )
        except UNAVAILABLE:
            await self.accept()  # only an open socket can be told why it is closed
            self.viewer.drop(Close.TRY_LATER)
            return
        await self.accept()
        if self.reader.player_id and len(self.hub.viewers.get(self.reader.player_id, ())) >= MAX_SOCKETS:
            self.viewer.drop(Close.TOO_MUCH)
            return
        await self.join()

    async def join(self) -> None:
        """Admits the viewer, who may be nobody, or drops them."""
        raise NotImplementedError

    async def handle(self, command: commands.Command) -> dict[str, Any]:
        """Returns what the `ok` adds."""
        raise NotImplementedError

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.viewer.dropped:
            return
        try:
            self._charge(1)
            command = protocol.read(text_data, self.max_command_bytes)
            self._charge(command.cost - 1)
            reply = {"type": "ok", "id": command.id} | await self.handle(command)
        except TooLate as late:
            reply = _error(text_data, late.code, str(late)) | {"missed": late.missed.kind}
        except Refused as refusal:
            reply = _error(text_data, refusal.code, str(refusal))
        except UNAVAILABLE as error:
            reply = _error(text_data, "unavailable", why_unavailable(error))
        except Exception:  # unanswered, it would be sent again on every new connection
            logger.exception("A command failed at table %s.", self.table_id)
            reply = _error(text_data, "refused", "Something went wrong in the room.")
        self.viewer.send(protocol.write(reply))
        if self.rate_limit.exhausted:
            self.viewer.drop(Close.TOO_MUCH)

    def _charge(self, cost: int) -> None:
        if not self.rate_limit.spend(cost):
            raise Refused("Too many commands. Wait a moment.", code="too_fast")

    def watch(self, command: protocol.Watch) -> None:
        """News and feeds follow once the reader's news has been read, which is also when their access is checked."""
        reader = self.reader
        if sum(news.find(name).has_subject for name in command.news) > MAX_SUBJECTS:
            raise Refused("That is more news than one page can watch.", code="malformed")
        try:
            feeds = [Address.read(signed) for signed in command.feeds]
        except NotAllowed:
            self.viewer.drop(Close.OUT_OF_DATE)
            return
        if not reader.player_id and (command.player or not all(each.feed.public for each in feeds)):
            self.viewer.drop(Close.SIGNED_OUT)
            return
        if command.player and command.player != reader.player_id:  # someone else has signed in, in another tab
            self.viewer.drop(Close.OUT_OF_DATE)
            return
        wanted = command.news if reader.player_id else frozenset()
        reader.news = {name: reader.news[name] for name in reader.news.keys() & wanted & reader.wanted}  # as sent
        reader.wanted, reader.feeds = wanted, feeds
        for_feeds = {name for each in feeds for name in ("standpoint", *each.news_names)}
        reader.needed = frozenset({*wanted - {TURNS}, *for_feeds, *[SEATS] * (TURNS in wanted)})
        self.hub.feeds.leave(reader)
        self.hub.news.join(reader)

    async def close_if_open(self, code: int) -> None:
        with suppress(OSError, RuntimeError):  # it has closed
            await self.close(code)


def _error(text: str | None, code: str, message: str) -> dict[str, Any]:
    metrics.REFUSALS.labels(code).inc()
    return {"type": "error", "id": protocol.read_id(text), "code": code, "message": message}
