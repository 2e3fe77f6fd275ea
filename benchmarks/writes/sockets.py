"""The sockets' commands other than a hand's actions.

The server is in this process, so a figure includes the client, and any sweep that runs while it waits.
"""

import asyncio
import json
import re
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from html import unescape
from typing import Any
from uuid import uuid4

import uvicorn
from asgiref.sync import sync_to_async
from websockets.asyncio.client import connect
from websockets.typing import Origin

from casino.asgi import application, hub
from casino.cashier import credit
from casino.core.messaging.bus import bus
from casino.players.actors import SYSTEM
from casino.players.models import Player
from gameplay.realtime.hub import CATCH_UP_SECONDS
from gameplay.realtime.viewers import TransportInScope
from harness.clients import SOCKET
from harness.temp_servers import free_port
from tables.services import open_table

from .club import Club, at, require

SEATS = 3
PAUSE_SECONDS = 0.05  # for whatever the last command set off
PORT = free_port()
LOOP = asyncio.new_event_loop()  # the hub and the bus keep to one


class Socket:
    def __init__(self, club: Club, path: str, player: Player) -> None:
        self.meter, self.path, self.player, self.cookie = club.meter, path, player, club.cookie(player)

    async def connect(self, name: str, first: str) -> None:
        async with self._timing(name):
            origin, headers = Origin(f"http://127.0.0.1:{PORT}"), {"Cookie": self.cookie}
            self.peer = await connect(
                f"ws://127.0.0.1:{PORT}{self.path}", origin=origin, additional_headers=headers, **SOCKET
            )
            await self._hear(name, first)

    async def command(self, name: str, kind: str, answer: str = "ok", /, **fields: Any) -> None:
        async with self._timing(name):
            await self.peer.send(json.dumps({"type": kind, "id": uuid4().hex} | fields))
            await self._hear(name, answer)

    async def close(self) -> None:
        await self.peer.close()

    async def _hear(self, name: str, kind: str) -> None:
        async with asyncio.timeout(30):
            while (heard := json.loads(await self.peer.recv()))["type"] != kind:
                require(heard["type"] != "error", f"{name}: {heard}")

    @asynccontextmanager
    async def _timing(self, name: str) -> AsyncIterator[None]:
        await asyncio.sleep(PAUSE_SECONDS)
        timing = self.meter.timing("socket", name)
        await sync_to_async(timing.__enter__)()  # the meter asks the database
        yield
        await sync_to_async(timing.__exit__)(None, None, None)


@contextmanager
def running_bus() -> Iterator[None]:
    """For the whole run, since pages and tasks publish too."""
    threading.Thread(target=LOOP.run_forever, daemon=True).start()
    running = bus.running()
    asyncio.run_coroutine_threadsafe(running.__aenter__(), LOOP).result()
    try:
        yield
    finally:
        asyncio.run_coroutine_threadsafe(running.__aexit__(None, None, None), LOOP).result()


@asynccontextmanager
async def _serving() -> AsyncIterator[None]:
    """Without the clock, so no hand is dealt."""
    config = uvicorn.Config(
        application, port=PORT, ws=TransportInScope, lifespan="off", log_config=None, log_level="error"
    )
    server = uvicorn.Server(config)
    async with hub.running():
        serving = asyncio.create_task(server.serve())
        await asyncio.sleep(1.5 * CATCH_UP_SECONDS)  # until then, the hub takes its time off for a stall
        try:
            yield
        finally:
            server.should_exit = True
            await serving


def commands(club: Club) -> None:
    table = open_table(actor=SYSTEM, name=club.name("Fixed"), limit="fixed_limit", seats=SEATS)
    players = club.some(SEATS + 1)
    for player in players:
        credit.draw(player=player, amount=2 * table.min_buy_in, key=table.name)
    sockets = [Socket(club, f"/ws/v1/tables/{table.pk}/", player) for player in players]
    pages = {"lobby": players[0], "schedule": players[0], "floor": club.host, "chip_requests": club.host}
    watchers = [
        (name, Socket(club, "/ws/v1/page/", p), club.browser(p).get(at(name)).text) for name, p in pages.items()
    ]

    async def run() -> None:
        async with _serving():
            await _at_table(sockets, table.min_buy_in, table.terms)
            for name, socket, html in watchers:
                await _watch(name, socket, html)

    asyncio.run_coroutine_threadsafe(run(), LOOP).result()


async def _at_table(sockets: list[Socket], chips: int, terms: object) -> None:
    *seated, waiting = sockets
    for socket in sockets:
        await socket.connect("open a table's socket", "snapshot")
        await socket.command("start chat", "chat")
    for seat, socket in enumerate(seated, 1):
        await socket.command("quote", "quote")
        await socket.command("sit", "sit", seat=seat, amount=chips, shown=terms)
        await socket.command("top up", "top_up", amount=10, shown=terms)
        await socket.command("say", "say", text="Good evening")
        await socket.command("sit out", "sit_out")
        await socket.command("come back", "come_back", shown=terms)
        await socket.command("sit out", "sit_out")
    await waiting.command("mute", "mute", name=seated[0].player.username, muted=True)
    await waiting.command("join a waitlist", "join_waitlist")
    await waiting.command("leave a waitlist", "leave_waitlist")
    for socket in seated:
        await socket.command("leave", "leave")
    for socket in sockets:
        await socket.close()


async def _watch(name: str, socket: Socket, html: str) -> None:
    feeds = [unescape(each) for each in re.findall('data-feed="([^"]+)"', html)]
    news = sorted({word for each in re.findall('data-(?:news|hears)="([^"]+)"', html) for word in each.split()})
    await socket.connect("open a page's socket", "heartbeat")
    await socket.command(f"watch {name}", "watch", "feed", news=news, feeds=feeds, player=socket.player.pk)
    await socket.close()
