"""A web process that stalls while it holds a leave and a sit-out. Import it once the room exists."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from uuid import uuid4

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.typing import Origin

from benchmarks.chaos import desk
from benchmarks.chaos.client import RESEND_SECONDS, SILENCE_SECONDS
from benchmarks.chaos.servers import Server
from benchmarks.chaos.stored_play import SEEDED
from benchmarks.seeding import signed_in_player
from casino.players.actors import SYSTEM
from harness.clients import SOCKET, Json, Ticket
from tables.models import Sitting
from tables.seats import seating
from tables.services import open_table

from .processes import stalled

STACK = 500
UNDO: dict[str, Json] = {"leave": {"type": "sit", "seat": 1, "amount": STACK}, "sit_out": {"type": "come_back"}}


class Page:
    """One socket of a player who sits alone, so that no hand is dealt."""

    def __init__(self, server: Server, ticket: Ticket) -> None:
        host = f"127.0.0.1:{server.port}"
        self.socket = connect(
            f"ws://{host}/ws/v1/tables/{ticket.table_id}/",
            origin=Origin(f"http://{host}"),
            additional_headers={"Cookie": ticket.cookie},
            **SOCKET,
        )
        self.n = 0
        while not self.n:
            self._read()

    def send(self, command: Json) -> Json:
        command = {"id": f"{SEEDED}-{uuid4().hex[:12]}", "n": self.n} | command
        self.socket.send(json.dumps(command))
        return command

    def answer(self, command: Json) -> Json:
        while (message := self._read()).get("id") != command["id"]:
            pass
        return message

    def ask(self, command: Json) -> None:
        while self.answer(command := self.send(command)).get("code") == "unavailable":
            time.sleep(RESEND_SECONDS)
        self.answer(self.send({"type": "sync"}))

    def close(self) -> None:
        self.socket.close()

    def _read(self) -> Json:
        message: Json = json.loads(self.socket.recv(timeout=120))
        if message["type"] in ("snapshot", "update"):
            self.n = message["n"]
        return message


class OldCommands:
    def __init__(self, counts: Counter[str]) -> None:
        self.counts, self.tickets, self.players = counts, {}, {}
        for kind in UNDO:
            player, cookie = signed_in_player(kind, 10 * STACK)
            table = open_table(actor=SYSTEM, name=kind, game="california", min_buy_in=STACK, max_buy_in=STACK)
            self.tickets[kind], self.players[kind] = Ticket(table.pk, 1, cookie), player.pk

    @contextmanager
    def held(self, server: Server, other: Server | None = None) -> Iterator[None]:
        """The players repeat and undo them through the `other` process, or else give up and close their pages."""
        self._seat_everyone()
        with ExitStack() as stack:
            pages = {kind: stack.enter_context(closing(Page(server, each))) for kind, each in self.tickets.items()}
            with stalled(server):
                commands = {kind: page.send({"type": kind}) for kind, page in pages.items()}
                for kind, command in commands.items() if other else ():
                    with closing(Page(other or server, self.tickets[kind])) as page:
                        page.ask(command)
                        page.ask(UNDO[kind])
                time.sleep(0 if other else SILENCE_SECONDS)
                yield
            for kind, page in pages.items():  # only so as to know that it has read them
                with suppress(ConnectionClosed):
                    page.answer(commands[kind])
        self.counts.update(old_commands=len(commands), obeyed_old_commands=self._seat_everyone())

    def _seat_everyone(self) -> int:
        """Returns how many were not playing."""
        with desk.alone():
            statuses = dict(Sitting.objects.current().values_list("player", "status"))
            away = [kind for kind, pk in self.players.items() if statuses.get(pk) != Sitting.Status.PLAYING]
            for kind in away:
                who = {"table_id": self.tickets[kind].table_id, "player_id": self.players[kind]}
                if self.players[kind] in statuses:
                    seating.come_back(shown=None, **who)
                else:
                    seating.sit(seat=1, amount=STACK, key=f"{SEEDED}-{uuid4().hex[:12]}", shown=None, **who)
        return len(away)
