"""What can go wrong. Each fault lasts for a `with` block, and touches only processes that this run started."""

import asyncio
import os
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from typing import NamedTuple

import psutil
import psycopg

from benchmarks.room import Room, Server
from harness.temp_servers import Store

from .client import SILENCE_SECONDS, Client

TURN_SECONDS = 3
HOLDING_A_LOCK = "SELECT 1 FROM pg_stat_activity WHERE state = 'idle in transaction' AND backend_xid IS NOT NULL"


class Fault(NamedTuple):
    name: str
    parts: set[str]  # no other fault may touch these meanwhile
    during: Callable[[], AbstractContextManager[None]]

    @property
    def is_outage(self) -> bool:
        return self.name.startswith(("kill", "stall"))

    def inflict(self, seconds: float) -> None:
        with self.during():
            time.sleep(seconds)


def catalog(room: Room, stores: dict[str, Store], clients: Sequence[Client]) -> list[Fault]:
    """The first takes the whole room down."""
    faults = []
    parts: dict[str, Server | Store] = {**stores, **{server.name: server for server in room.servers}}
    for name, part in parts.items():
        faults.append(Fault(f"kill {name}", {name}, partial(killed, part)))
        faults.append(Fault(f"stall {name}", {name}, partial(stalled, part)))
        if stores and name.startswith(("web", "worker")):
            faults.append(Fault(f"stall {name} on a lock", {name, "postgresql"}, partial(stalled_on_a_lock, part)))
    if stores:
        tables = sorted({client.ticket.table_id for client in clients})
        faults.append(Fault("double tasks", set(stores), partial(doubled_tasks, tables)))
    loop = asyncio.get_running_loop()
    for name, mishap in {"drop sockets": Client.drop, "repeat commands": Client.repeat}.items():
        faults.append(Fault(name, {name}, partial(on_clients, loop, clients, mishap)))
    return faults


def schedule(faults: list[Fault], total: int, rng: random.Random) -> Iterator[list[tuple[Fault, float]]]:
    """Bursts of up to three faults at once, each with its length. Every kind comes up equally often."""
    yield [(faults[0], TURN_SECONDS + 1)]
    deck = [fault for _ in range(total // len(faults) + 1) for fault in rng.sample(faults, len(faults))][: total - 1]
    while deck:
        burst, size = [deck.pop(0)], rng.randint(1, 3)
        while deck and len(burst) < size and not any(deck[0].parts & fault.parts for fault in burst):
            burst.append(deck.pop(0))
        yield [(fault, _length(rng) if fault.is_outage else rng.random()) for fault in burst]


def _length(rng: random.Random) -> float:
    """Mostly a moment, often longer than a turn, and now and then so long that clients give up on their server."""
    (least,) = rng.choices([0, TURN_SECONDS, SILENCE_SECONDS + 1], weights=[72, 25, 3])
    return least + rng.uniform(0.1, 1.5)


@contextmanager
def killed(part: Server | Store) -> Iterator[None]:
    for process in reversed(_suspend(part)):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    part.process.wait()
    yield
    part.start()
    if isinstance(part, Server) and part.port:
        part.wait_until_listening()


@contextmanager
def stalled(part: Server | Store) -> Iterator[None]:
    family = _suspend(part)
    try:
        yield
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.resume()


@contextmanager
def stalled_on_a_lock(part: Server | Store) -> Iterator[None]:
    """Tries for three seconds to catch it halfway through a transaction, and then stalls it wherever it is."""
    deadline = time.monotonic() + 3
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as database:
        while True:
            while time.monotonic() < deadline and not database.execute(HOLDING_A_LOCK).rowcount:
                time.sleep(0.002)
            with stalled(part):
                time.sleep(0.03)
                caught = database.execute(f"{HOLDING_A_LOCK} AND state_change < now() - interval '25 ms'").rowcount
                if caught or time.monotonic() > deadline:
                    yield
                    return


@contextmanager
def doubled_tasks(table_ids: list[int]) -> Iterator[None]:
    """Copies of the clock's tasks arrive together, and late."""
    from casino.celery import app

    with psycopg.connect(os.environ["DATABASE_URL"]) as database:
        reading = database.execute("SELECT ticked_at, lost_seconds, lost_until FROM clock_downtime").fetchone()
    assert reading
    yield
    with app.connection_for_write(os.environ["REDIS_URL"]) as broker:
        for _ in range(10):
            app.send_task("gameplay.runtime.tasks.run_tick", connection=broker)
            app.send_task("gameplay.runtime.tasks.process_due", ("tables", table_ids, reading), connection=broker)
            app.send_task("tables.tournaments.tasks.pay", connection=broker)


@contextmanager
def on_clients(
    loop: asyncio.AbstractEventLoop, clients: Sequence[Client], mishap: Callable[[Client], None]
) -> Iterator[None]:
    for client in random.sample(clients, len(clients) // 2):
        loop.call_soon_threadsafe(mishap, client)
    yield


def _suspend(part: Server | Store) -> list[psutil.Process]:
    """The parent first, so that it starts no more children."""
    parent = psutil.Process(part.process.pid)
    parent.suspend()
    children = parent.children(recursive=True)
    for child in children:
        with suppress(psutil.NoSuchProcess):
            child.suspend()
    return [parent, *children]
