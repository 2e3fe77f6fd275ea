"""The crowd's browsers. They have a process of their own, so that their reading is no part of an action's time."""

import asyncio
import gc
import re
import time
from collections import Counter
from functools import lru_cache
from multiprocessing.connection import Connection
from typing import NamedTuple

import httpx
import msgspec
import uvloop
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException
from websockets.typing import Origin

from harness.clients import SOCKET, Json

AS_A_BROWSER: Json = {"compression": "deflate"}  # it offers compression, and answers the server's pings
LOADING = 4  # pages at once
SILENCE_SECONDS = 45  # as in page_socket.js
CHANGE = "Change no. "  # and a number, in a name that every page shows
POLLS = re.compile(r'hx-trigger="[^"]*\b(every|load)\b')


class Seen(NamedTuple):
    shown_at: list[float]  # for each change, when the last page showed it, or a later one
    received: int  # bytes, since the last page opened
    errors: Counter[str]


class Rendering:
    """A feed's lines. Pages that have heard the same share one, so that 2,000 cost little more than their sockets."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.change = max(map(int, re.findall(rf"{CHANGE}(\d+)", "".join(lines))), default=0)


class Crowd:
    def __init__(self, port: int, path: str) -> None:
        self.host, self.path = f"127.0.0.1:{port}", path
        self.http = httpx.AsyncClient(base_url=f"http://{self.host}", timeout=120, trust_env=False)
        self.loading = asyncio.Semaphore(LOADING)
        self.cached: set[str] = set()
        self.showing: dict[str, int] = {}  # the latest change on each page, by its cookie
        self.shown_at: dict[int, float] = {}
        self.received = 0
        self.errors: Counter[str] = Counter()

    async def hold(self, cookie: str, opened: asyncio.Event) -> None:
        """`opened` is set once the page is live, or has failed."""
        try:
            origin, headers = Origin(f"http://{self.host}"), {"Cookie": cookie}
            url = f"ws://{self.host}/ws/v1/page/"
            async with self.loading:
                watch = watch_command(await self._load(cookie))
                socket = await connect(url, origin=origin, additional_headers=headers, **SOCKET | AS_A_BROWSER)
            async with socket:
                await asyncio.wait_for(socket.recv(), SILENCE_SECONDS)  # a heartbeat
                await socket.send(msgspec.json.encode(watch), text=True)
                feeds: dict[str, Rendering] = {}
                due = time.monotonic() + SILENCE_SECONDS
                while True:
                    async with asyncio.timeout(SILENCE_SECONDS):
                        self._hear(cookie, feeds, await socket.recv(decode=False))
                    if len(feeds) == len(watch["feeds"]):
                        opened.set()
                    elif time.monotonic() > due:
                        raise TimeoutError("A feed has not come.")
        except (OSError, WebSocketException, httpx.HTTPError) as error:
            self.errors[f"page: {type(error).__name__}"] += 1
        finally:
            opened.set()

    async def _load(self, cookie: str) -> str:
        """The browsers have been here before, so they share a cache of what the server calls immutable."""
        html = (await self.http.get(self.path, headers={"Cookie": cookie})).raise_for_status().text
        for path in set(re.findall(r'"(/static/[^"]+\.\w+)"', html)) - self.cached:
            if "immutable" in (await self.http.get(path)).raise_for_status().headers.get("Cache-Control", ""):
                self.cached.add(path)
        if POLLS.search(html):
            self.errors["page: fetches that are not measured"] += 1
        return html

    def _hear(self, cookie: str, feeds: dict[str, Rendering], data: bytes) -> None:
        self.received += len(data)
        message = _decoded(data)
        if message["type"] == "error":
            self.errors[f"page: {message['code']}"] += 1
        elif message["type"] == "feed":
            feed = feeds[message["feed"]] = _patched(feeds.get(message["feed"]), data)
            for change in range(self.showing.get(cookie, 0) + 1, feed.change + 1):
                self.showing[cookie], self.shown_at[change] = change, time.time()


def watch_command(html: str) -> Json:
    """What the page's scripts ask for."""
    names = " ".join(re.findall(r'data-(?:news|hears)="([^"]+)"', html)).split()
    [player] = re.findall(r'<meta\s+name="reader"\s+content="(\d+)"', html)
    feeds = re.findall(r'data-feed="([^"]+)"', html)
    return {"type": "watch", "id": "watch", "player": int(player), "news": sorted(set(names)), "feeds": feeds}


def hold_open(port: int, path: str, cookies: list[str], parent: Connection) -> None:
    """Tells the parent when all are open. It is then sent the number of the last change, and answers with `Seen`."""

    async def run() -> None:
        crowd, opened = Crowd(port, path), {cookie: asyncio.Event() for cookie in cookies}
        async with crowd.http, asyncio.TaskGroup() as tasks:
            pages = [tasks.create_task(crowd.hold(*each)) for each in opened.items()]
            for each in opened.values():
                await each.wait()
            gc.freeze()
            crowd.received = 0
            parent.send(None)
            last = await asyncio.to_thread(parent.recv)
            deadline = time.monotonic() + SILENCE_SECONDS
            while (behind := sum(crowd.showing.get(each) != last for each in cookies)) and time.monotonic() < deadline:
                await asyncio.sleep(0.2)
            errors = crowd.errors + Counter({"page: out of date": behind})
            parent.send(Seen(list(crowd.shown_at.values()), crowd.received, errors))
            for page in pages:
                page.cancel()

    uvloop.run(run())


@lru_cache(maxsize=64)
def _decoded(data: bytes) -> Json:
    return msgspec.json.decode(data, type=Json)


@lru_cache(maxsize=64)
def _patched(old: Rendering | None, data: bytes) -> Rendering:
    before, patch = old.lines if old else [], _decoded(data)["patch"]
    return Rendering([line for part in patch for line in (before[slice(*part)] if isinstance(part, list) else [part])])
