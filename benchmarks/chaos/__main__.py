import argparse
import asyncio
import json
import os
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import cycle, islice
from typing import IO, TYPE_CHECKING

import redis
import uvloop

from benchmarks import chaos
from benchmarks.room import Room, throwaway_room
from gameplay.engine import LIMITS
from harness.clients import Json, Ticket
from harness.reconciliation import ClientLog, reconcile
from harness.temp_servers import Store, installed, throwaway_stores

from .client import Client, come_and_go, top_up_now_and_then, wait_until
from .faults import TURN_SECONDS, Fault, catalog, schedule

if TYPE_CHECKING:
    from .tournaments import SitAndGoLoop

TABLES = 6
THINK_SECONDS = 0.05
PATIENCE_SECONDS = 60  # after which a table counts as stuck
FAILURES = ("lost", "doubled", "missing", "stuck", "timeouts")


class Run:
    def __init__(self, room: Room, tickets: list[Ticket], sit_and_gos: "SitAndGoLoop", log: IO[str]) -> None:
        self.client_log, self.sit_and_gos, self.log = ClientLog(), sit_and_gos, log
        self.clients = [Client(ticket, room.ports, self.client_log, THINK_SECONDS) for ticket in tickets]
        self.tables: defaultdict[int, list[Client]] = defaultdict(list)
        for client in self.clients:
            self.tables[client.ticket.table_id].append(client)
        self.stuck: set[int] = set()
        self.last_hands: dict[int, int] = {}  # those that ended before the players fell asleep

    async def play(self, room: Room, stores: dict[str, Store], options: argparse.Namespace) -> Json:
        faults = catalog(room, stores, self.clients)
        if options.spare_web:
            faults = [fault for fault in faults if not fault.name.startswith("kill web")]
        async with asyncio.TaskGroup() as tasks:
            playing = [tasks.create_task(client.play()) for client in self.clients]
            playing.append(
                tournaments := tasks.create_task(self.sit_and_gos.play(room.ports, self.client_log, THINK_SECONDS))
            )
            for *regulars, visitor in self.tables.values():
                playing += [
                    tasks.create_task(top_up_now_and_then(regulars[0])),
                    tasks.create_task(come_and_go(visitor)),
                ]
            await self._see_every_table_move(_hand)
            figures = await self._inflict(faults, options.faults, random.Random(options.seed))
            await self.sit_and_gos.finish(tournaments)
            await self._see_every_table_move(_hand)
            self.last_hands = {table: _hand(clients) - 1 for table, clients in self.tables.items()}
            self.last_hands |= dict(sorted(hand for hand in self.client_log.broadcast if hand[0] not in self.tables))
            if stores:
                self._check_subscriptions(stores["redis"])
            await self._see_the_clock_run()
            for task in playing:
                task.cancel()
        return figures

    async def _inflict(self, faults: list[Fault], total: int, rng: random.Random) -> Json:
        """Waits for new hands after each burst, so that every fault strikes live play."""
        inflicted, slowest, began = [], 0.0, time.monotonic()
        for burst in schedule(faults, total, rng):
            await asyncio.sleep(rng.uniform(0, 0.5))
            self._note(", ".join(f"{fault.name} for {seconds:.1f} s" for fault, seconds in burst))
            await asyncio.gather(*[asyncio.to_thread(fault.inflict, seconds) for fault, seconds in burst])
            inflicted += burst
            waited = await self._see_every_table_move(_hand)
            self._note(f"every table dealt within {waited:.1f} s" if not self.stuck else f"stuck: {self.stuck}")
            slowest = max(slowest, waited)
            if self.stuck:
                break
        return {
            "faults": len(inflicted),
            "outages_over_a_turn": sum(fault.is_outage and seconds > TURN_SECONDS for fault, seconds in inflicted),
            "seconds": round(time.monotonic() - began),
            "slowest_recovery_s": round(slowest, 1),
        }

    def _check_subscriptions(self, store: Store) -> None:
        """A table that had lost pub/sub would limp on through the database, at an action a second."""
        with redis.Redis.from_url(store.url) as broker:
            self.stuck |= {table for table in self.tables if not broker.pubsub_channels(f"*table.{table}")}

    async def _see_the_clock_run(self) -> None:
        """A clock that had stopped for good would time nobody out, so now everyone lets it."""
        for client in self.clients:
            client.asleep = True
        await self._see_every_table_move(_sitting_out)

    async def _see_every_table_move(self, progress: Callable[[Sequence[Client]], int]) -> float:
        before = {table: progress(clients) for table, clients in self.tables.items() if table not in self.stuck}

        def waiting() -> set[int]:
            return {table for table in before if progress(self.tables[table]) == before[table]}

        waited = await wait_until(lambda: not waiting(), PATIENCE_SECONDS)
        self.stuck |= waiting()
        return waited

    def _note(self, text: str) -> None:
        print(time.strftime("%Y-%m-%d %H:%M:%S"), "CHAOS", text, file=self.log, flush=True)


def _hand(clients: Sequence[Client]) -> int:
    return max(client.hand for client in clients)


def _sitting_out(clients: Sequence[Client]) -> int:
    return sum(seat["status"] == "sitting_out" for seat in clients[0].view["seats"].values())


def seed_tables() -> list[Ticket]:
    from benchmarks.seeding import STACK, full_table

    pace: Json = {"turn_seconds": TURN_SECONDS, "time_bank_seconds": 0, "pause_seconds": 0}
    drop: Json = {"rake_basis_points": 0, "drops": [[3, 2], [6, 5]], "drop_before_draw": 1}
    setups: list[Json] = [pace | {"limit": limit} | fee for fee in ({}, drop) for limit in LIMITS]
    numbered = enumerate(islice(cycle(setups), TABLES), 1)
    return [ticket for number, setup in numbered for ticket in full_table(number, spare=STACK, **setup)]


def measure(options: argparse.Namespace, cleanup: ExitStack) -> Json:
    stores = {}
    if not options.embedded:
        stores["postgresql"], stores["redis"] = cleanup.enter_context(throwaway_stores())
        os.environ.update(DATABASE_URL=stores["postgresql"].url, REDIS_URL=stores["redis"].url)
    room = cleanup.enter_context(throwaway_room())
    from django.db import connection

    from casino.clock.models import Downtime
    from casino.ops.audit.room import audit

    from .stored_play import gather
    from .tournaments import SitAndGoLoop

    tickets, sit_and_gos = seed_tables(), SitAndGoLoop()
    if stores:
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]
    if options.no_give_back:
        os.environ["DJANGO_SETTINGS_MODULE"] = "benchmarks.chaos.settings_without_give_back"
    room.open(web=2 if stores else 1, workers=2, log=options.log)
    run = Run(room, tickets, sit_and_gos, options.log)
    figures = uvloop.run(run.play(room, stores, options))
    return (
        figures
        | {"given_back_s": round(Downtime.objects.get().lost_seconds)}
        | reconcile(run.client_log, gather(), run.last_hands)
        | sit_and_gos.figures()
        | {"stuck_tables": len(run.stuck), "audit_ok": audit().ok}
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description=chaos.__doc__)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1, help="decides the faults, their order and their lengths")
    parser.add_argument("--embedded", action="store_true", help="the one-process room, on SQLite")
    parser.add_argument("--spare-web", action="store_true", help="kill no web process, which holds the clock for long")
    parser.add_argument("--no-give-back", action="store_true", help="a control, in which outages time players out")
    parser.add_argument("--log", type=argparse.FileType("a"), default=os.devnull, help="for faults and servers' logs")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.faults < 1:
        parser.error("--faults must be positive")
    if not (options.embedded or installed()):
        parser.error("install PostgreSQL and Redis, or add --embedded")
    for name in ("DATABASE_URL", "REDIS_URL"):  # it kills its stores, so it never uses anyone else's
        os.environ.pop(name, None)
    with ExitStack() as cleanup:
        figures = measure(options, cleanup)
    print(json.dumps(figures) if options.json else "\n".join(f"{name:24} {value}" for name, value in figures.items()))
    return int(not figures["audit_ok"] or any(value for name, value in figures.items() if name.startswith(FAILURES)))


if __name__ == "__main__":
    sys.exit(main())
