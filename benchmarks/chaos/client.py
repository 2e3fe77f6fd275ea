"""A player who follows docs/protocol.md through any outage, and logs what was sent and heard."""

import asyncio
import random
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count

import msgspec
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import WebSocketException

from harness.clients import Json, Ticket, apply_patch, open_socket
from harness.reconciliation import ClientLog, SeenAction

SILENCE_SECONDS = 12
RESEND_SECONDS = 1
PURCHASES = ("sit", "top_up")
ABOUT_SEATS = (*PURCHASES, "leave", "come_back")

serial = count(1)


def choose(view: Json, rng: random.Random) -> Json:
    """Never the move that the clock would make, so that a timeout cannot pass for the player's own action."""
    you, options = view["you"], view["you"]["options"]
    if "declare" in options:
        return {"type": "declare", "choice": rng.choice(["both", "high" if you["qualifies"] else "low"])}
    if "keepers" in options:
        return {"type": "draw", "cards": rng.sample(you["cards"], rng.randint(1, 3))}
    if "min_raise" in options and rng.random() < (0.1 if options["call"] else 0.7):
        return {"type": "raise", "to": options["min_raise"]}
    return {"type": "call" if options["call"] else "fold"}


class Client:
    def __init__(self, ticket: Ticket, ports: Sequence[int], client_log: ClientLog, think: float) -> None:
        self.ticket, self.ports, self.client_log, self.think = ticket, ports, client_log, think
        self.rng = random.Random(f"{ticket.table_id}:{ticket.seat}")
        self.view: Json = {}
        self.socket: ClientConnection | None = None  # once it has brought a snapshot
        self.connected_at = 0.0
        self.asleep = False
        self._n = self._failures = 0
        self._decided: tuple[int, int] | None = None
        self._unanswered: dict[str, tuple[Json, asyncio.Future[Json]]] = {}
        self._answered: deque[Json] = deque(maxlen=5)
        self._tasks = asyncio.TaskGroup()

    @property
    def hand(self) -> int:
        """The number of the last hand in which it was offered a decision."""
        return self._decided[0] if self._decided else 0

    async def play(self) -> None:
        """Tries each web process in turn, backing off as the table page does, until it is canceled."""
        async with self._tasks:
            for attempt in count(self.ticket.seat):
                patience = SILENCE_SECONDS * min(max(self._failures, 1), 4)
                with suppress(OSError, WebSocketException):
                    port = self.ports[attempt % len(self.ports)]
                    await self._listen(await open_socket(port, self.ticket, open_timeout=patience))
                await asyncio.sleep(min(0.25 * 2 ** min(self._failures, 4), 3) * self.rng.uniform(0.5, 1))
                self._failures += 1

    async def ask(self, command: Json) -> Json:
        """Returns the answer, however many connections that takes."""
        command = command | {"id": f"c{next(serial)}"} | ({"n": self._n} if command["type"] in ABOUT_SEATS else {})
        answer: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self._unanswered[command["id"]] = command, answer
        if command["type"] in PURCHASES:
            self.client_log.purchases[command["id"]] = command["amount"]
        self._transmit(command)
        return await answer

    def drop(self) -> None:
        """Cuts the connection without a word, and loses any answer on its way."""
        if self.socket:
            self.socket.transport.abort()

    def repeat(self) -> None:
        """Sends its recent actions and purchases again, answered or not."""
        for command in [*self._answered, *(command for command, _ in self._unanswered.values())]:
            self._transmit(command)

    async def _listen(self, socket: ClientConnection) -> None:
        try:
            while True:
                async with asyncio.timeout(SILENCE_SECONDS):
                    message = msgspec.json.decode(await socket.recv(decode=False))
                self._hear(message)
                if not self.socket and message["type"] == "snapshot":
                    self.socket, self.connected_at, self._failures = socket, time.monotonic(), 0
                    for command, _ in self._unanswered.values():
                        self._transmit(command)
        finally:
            self.socket = None
            socket.transport.abort()

    def _hear(self, message: Json) -> None:
        match message["type"]:
            case "snapshot":
                self._n, self.view = message["n"], message["view"]
                self._look(self.view)
            case "update" if message["prev"] == self._n:
                self._n = message["n"]
                apply_patch(self.view, message["patch"])
                self._look(message["patch"])
            case "update" | "heartbeat" if message["n"] != self._n:
                self._transmit({"type": "sync", "id": "sync"})
            case "ok" | "error" if message["id"] in self._unanswered:
                self._take_answer(message)

    def _look(self, news: Json) -> None:
        if not (hand := self.view.get("hand")):
            return
        if (news.get("you") or {}).get("missed") and self.ticket[:2] not in self.client_log.visitors:
            self.client_log.missed.append(f"{time.strftime('%H:%M:%S')} at table {self.ticket.table_id}")
        heard = self.client_log.broadcast[self.ticket.table_id, hand["number"]]
        for place, entry in news.get("hand", {}).get("log", {}).items():
            if entry:
                heard.add((int(place), SeenAction.broadcast(hand["log"][place])))
        decision = hand["number"], hand["turn"]
        if "options" in self.view.get("you", ()) and decision != self._decided and not self.asleep:
            self._decided = decision
            self._tasks.create_task(self._act(*decision, self.view["you"]["seat"], choose(self.view, self.rng)))

    async def _act(self, number: int, turn: int, seat: int, move: Json) -> None:
        await asyncio.sleep(self.think * self.rng.uniform(0.5, 1.5))
        hand, answer = (self.ticket.table_id, number), (turn, SeenAction.sent(seat, move))
        self.client_log.sent[hand].add(answer)
        if (await self.ask(move | {"hand": number, "turn": turn}))["type"] == "ok":
            self.client_log.acknowledged[hand].add(answer)
        elif self.view["seats"].get(str(seat), {}).get("status") == "sitting_out":
            await self.ask({"type": "come_back"})  # it was timed out, and the run goes on

    def _take_answer(self, reply: Json) -> None:
        command, answer = self._unanswered[reply["id"]]
        if reply.get("code") in ("unavailable", "too_fast"):
            self.client_log.put_off.append(reply["message"])
            asyncio.get_running_loop().call_later(RESEND_SECONDS, self._transmit, command)
            return
        if "went wrong" in reply.get("message", ""):
            self.client_log.broken.append(f"{command['type']}: {reply['message']}")
        del self._unanswered[reply["id"]]
        if command["type"] in PURCHASES and reply["type"] == "ok":
            self.client_log.receipts.add(reply["id"])
        elif command["type"] in PURCHASES:
            del self.client_log.purchases[reply["id"]]
        if "turn" in command or reply["id"] in self.client_log.receipts:
            self._answered.append(command)
        if not answer.cancelled():
            answer.set_result(reply)

    def _transmit(self, command: Json) -> None:
        if self.socket:
            self._tasks.create_task(_send(self.socket, command))


async def _send(socket: ClientConnection, command: Json) -> None:
    with suppress(OSError, WebSocketException):
        await socket.send(msgspec.json.encode(command), text=True)


async def top_up_now_and_then(client: Client) -> None:
    while True:
        await asyncio.sleep(client.rng.uniform(0, 4))
        await client.ask({"type": "top_up", "amount": client.rng.randint(1, 50)})


async def come_and_go(client: Client) -> None:
    client.client_log.visitors.add((client.ticket.table_id, client.ticket.seat))
    while True:
        await asyncio.sleep(client.rng.uniform(0, 4))
        if "you" in client.view:
            await client.ask({"type": "leave"})
        elif (quote := await client.ask({"type": "quote"}))["type"] == "ok":
            await client.ask({"type": "sit", "seat": client.ticket.seat, "amount": quote["min"]})


async def wait_until(condition: Callable[[], bool], seconds: float) -> float:
    """Returns how long it waited, which is `seconds` or more if it gave up."""
    began = time.monotonic()
    while (waited := time.monotonic() - began) < seconds and not condition():
        await asyncio.sleep(0.05)
    return waited
