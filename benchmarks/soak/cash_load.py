"""The cash tables' players and watchers."""

import asyncio
import random
from collections import Counter
from collections.abc import Coroutine, Iterator, Sequence
from typing import Any

from benchmarks.chaos.client import Client, come_and_go, top_up_now_and_then
from harness.clients import Json, Seeder, Ticket, open_socket
from harness.reconciliation import ClientLog

PAUSE_SECONDS = 4  # on average, between a table's mishaps, lines of chat and watchers


class SeedingClient(Client):
    """Also takes part in the verifiable deal, as the table page does."""

    def __init__(self, ticket: Ticket, ports: Sequence[int], client_log: ClientLog, think: float) -> None:
        super().__init__(ticket, ports, client_log, think)
        self.seeder = Seeder()

    async def ask(self, command: Json) -> Json:
        seeds = self.seeder.due(self.view) if "turn" in command and "you" in self.view else {}
        return await super().ask(command | seeds)


def table_jobs(clients: Sequence[Client], watcher: str, done: Counter[str]) -> Iterator[Coroutine[Any, Any, None]]:
    """All that goes on at one table. `watcher` is a cookie."""
    yield from (client.play() for client in clients)
    yield top_up_now_and_then(clients[0])
    yield come_and_go(clients[-1])
    yield _lose_connections(clients, done)
    yield _chat(clients[:-1], done)
    yield _watch(clients[0].ports, clients[0].ticket._replace(cookie=watcher), done)


async def pause(seconds: float) -> None:
    await asyncio.sleep(random.uniform(0, 2 * seconds))


async def _lose_connections(clients: Sequence[Client], done: Counter[str]) -> None:
    while True:
        await pause(PAUSE_SECONDS)
        random.choice(clients).drop()
        done["reconnections"] += 1


async def _chat(clients: Sequence[Client], done: Counter[str]) -> None:
    while True:
        await pause(PAUSE_SECONDS)
        speaker = random.choice(clients)
        await speaker.ask({"type": "chat"})
        done["chat_lines"] += (await speaker.ask({"type": "say", "text": "Nice hand."}))["type"] == "ok"


async def _watch(ports: Sequence[int], ticket: Ticket, done: Counter[str]) -> None:
    while True:
        async with open_socket(random.choice(ports), ticket, max_queue=None):
            await pause(PAUSE_SECONDS)
        done["watchers"] += 1
