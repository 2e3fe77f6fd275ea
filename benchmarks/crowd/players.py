"""The players at the tables. They think, come and go, and ask for what a table's page asks for."""

import asyncio
import random
import secrets
import time
from collections import Counter, defaultdict

import msgspec
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import WebSocketException

from benchmarks.live import LONGEST_HAND
from harness.clients import Json, Seeder, Ticket, apply_patch, choose, open_socket

from .pages import AS_A_BROWSER, SILENCE_SECONDS

CONNECTING = 32  # at once
PING_SECONDS = 10  # as in the table's main.js
VISITOR = 6  # the seat whose player leaves a cash table now and then, and comes back
AWAY = 3  # times as long as a decision takes
ALL_IN_CHANCE = 0.01  # of a decision in a tournament, so that players go out

Decision = tuple[int, int, str]  # the table, the hand, and the turn or the declaring seat


class Play:
    """What all the players share."""

    def __init__(self, port: int, think: float, stay: float) -> None:
        self.port, self.think, self.stay = port, think, stay
        self.connecting = asyncio.Semaphore(CONNECTING)
        # Each table's first decisions take no time, so that the tables are spread over the stages of a hand.
        self.hurried: defaultdict[int, int] = defaultdict(lambda: random.randrange(LONGEST_HAND))
        self.sent_at: dict[Decision, float] = {}
        self.heard_at: dict[Decision, float] = {}  # by the last seat
        self.seat_changes = 0
        self.errors: Counter[str] = Counter()

    async def until_heard(self) -> None:
        """Waits for the actions that are on their way."""
        sent, deadline = set(self.sent_at), time.monotonic() + SILENCE_SECONDS
        while sent - self.heard_at.keys() and time.monotonic() < deadline:
            await asyncio.sleep(0.2)

    def latencies(self, since: float, until: float) -> list[float]:
        sent = {decision: at for decision, at in self.sent_at.items() if since <= at < until}
        self.errors["table: action not heard"] += len(sent.keys() - self.heard_at.keys())
        return [self.heard_at[decision] - at for decision, at in sent.items() if decision in self.heard_at]


class Seat:
    socket: ClientConnection

    def __init__(self, play: Play, ticket: Ticket, watch: Json, in_tournament: bool) -> None:
        self.play, self.ticket, self.watch, self.in_tournament = play, ticket, watch, in_tournament
        self.opened = asyncio.Event()
        self.unanswered: dict[str, Decision] = {}  # by the command's id

    async def run(self) -> None:
        """Follows the player from table to table, until they are out."""
        try:
            while table_id := await self._stay():
                self.ticket = self.ticket._replace(table_id=table_id)
        except* (OSError, WebSocketException) as errors:
            self.play.errors[f"table: {type(errors.exceptions[0]).__name__}"] += 1
        finally:
            self.opened.set()

    async def come_back(self) -> None:
        await self._send({"type": "come_back"})

    async def _stay(self) -> int | None:
        """Returns the table to which a tournament has moved them."""
        async with self.play.connecting:
            self.socket = await open_socket(self.play.port, self.ticket, **AS_A_BROWSER)
        async with self.socket, asyncio.TaskGroup() as tasks:
            pinging = tasks.create_task(self._ping())
            await self._send(self.watch)
            self.opened.set()
            you = await self._listen(tasks)
            pinging.cancel()
        self.play.seat_changes += 1
        return you.get("moved_to")

    async def _listen(self, tasks: asyncio.TaskGroup) -> Json:
        view: Json = {}
        decided, seeder = None, Seeder()
        while True:
            message = msgspec.json.decode(await self.socket.recv(decode=False))
            if message["type"] == "snapshot":
                view = message["view"]
            elif message["type"] == "update":
                was_seated = "you" in view
                apply_patch(view, message["patch"])
                news = message["patch"].get("hand") or {}
                self._time(view, news)
                self.play.seat_changes += was_seated != ("you" in view)
                if was_seated and "you" not in view and not self.in_tournament:
                    tasks.create_task(self._send({"type": "quote"}, after=AWAY * self.play.think))
                elif was_seated and news.get("result") and self._leaves():
                    await self._send({"type": "leave"})
            elif message["type"] == "ok" and "wallet" in message:
                await self._send({"type": "sit", "seat": VISITOR, "amount": min(message["max"], message["wallet"])})
            elif message["type"] == "ok" and (decision := self.unanswered.pop(message["id"], None)):
                self.play.heard_at[decision] = time.time()  # an update that ends a hand may leave its last action out
            elif message["type"] == "error":
                self.unanswered.pop(message["id"], None)
                self.play.errors[f"table: {message['code']}"] += 1
            you: Json = view.get("you", {})
            if self.in_tournament and view and "seat" not in you and not self.unanswered:
                return you
            if "options" in you and decided != (decided := (view["hand"]["number"], view["hand"]["turn"])):
                tasks.create_task(self._act(self._choose(view) | seeder.due(view), you["seat"]))

    def _leaves(self) -> bool:
        return self.ticket.seat == VISITOR and not self.in_tournament and random.random() < 1 / self.play.stay

    def _choose(self, view: Json) -> Json:
        command, options = choose(view, random.Random()), view["you"]["options"]
        if self.in_tournament and "max_raise" in options and random.random() < ALL_IN_CHANCE:
            return command | {"type": "raise", "to": options["max_raise"]}
        return command

    async def _act(self, command: Json, seat: int) -> None:
        play, table_id = self.play, self.ticket.table_id
        play.hurried[table_id] -= 1
        if play.hurried[table_id] < 0:
            await asyncio.sleep(play.think * random.uniform(0.5, 1.5))
        turn = f"seat {seat}" if command["type"] == "declare" else str(command["turn"])
        play.sent_at[table_id, command["hand"], turn] = time.time()
        self.unanswered[command_id := secrets.token_hex(8)] = table_id, command["hand"], turn
        await self._send(command | {"id": command_id})

    def _time(self, view: Json, news: Json) -> None:
        for number, action in news.get("log", {}).items():
            if action:
                turn = f"seat {action['seat']}" if action.get("kind") == "declare" else number
                self.play.heard_at[self.ticket.table_id, view["hand"]["number"], turn] = time.time()

    async def _ping(self) -> None:
        await asyncio.sleep(random.uniform(0, PING_SECONDS))
        while True:
            await self._send({"type": "ping"}, after=PING_SECONDS)

    async def _send(self, command: Json, after: float = 0) -> None:
        if after:
            await asyncio.sleep(after)
        await self.socket.send(msgspec.json.encode({"id": secrets.token_hex(8)} | command), text=True)
