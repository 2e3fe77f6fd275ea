"""Killing and stalling the processes that this run started, doubling their tasks, and upsetting their clients."""

import asyncio
import os
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import psycopg

from benchmarks.chaos.client import Client
from benchmarks.chaos.servers import Server
from harness.temp_servers import Store

from .schedule import Fault

HOLDING_A_LOCK = "SELECT 1 FROM pg_stat_activity WHERE state = 'idle in transaction' AND backend_xid IS NOT NULL"


def catalog(servers: Sequence[Server], stores: dict[str, Store], clients: Sequence[Client]) -> list[Fault]:
    """The first takes the whole room down."""
    faults = []
    parts: dict[str, Server | Store] = {**stores, **{server.name: server for server in servers}}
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


@contextmanager
def killed(part: Server | Store) -> Iterator[None]:
    for process in reversed(_suspend(part)):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    part.kill()
    yield
    part.start()
    if isinstance(part, Server):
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
    try:
        parent = psutil.Process(part.process.pid)
        parent.suspend()
        children = parent.children(recursive=True)
    except psutil.NoSuchProcess:  # it has just exited by itself
        return []
    for child in children:
        with suppress(psutil.NoSuchProcess):
            child.suspend()
    return [parent, *children]
