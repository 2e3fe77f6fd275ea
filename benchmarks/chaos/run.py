"""One run: the players, the faults that strike them, and the verdict. Import it once the room exists."""

import argparse
import asyncio
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from itertools import cycle, islice

import redis

from benchmarks.seeding import STACK, full_table
from casino.clock.models import Downtime
from casino.ledger.models import ClosedDay
from casino.ops.audit.room import audit
from casino.room.models import Room
from gameplay.engine import LIMITS
from harness.clients import Json, Ticket
from harness.faketime import FakeClock
from harness.reconciliation import ClientLog, reconcile
from harness.temp_servers import Store

from .client import Client, come_and_go, top_up_now_and_then, wait_until
from .credit import Borrowers
from .faults import clock, disk, processes
from .faults.old_commands import OldCommands
from .faults.restores import Restores
from .faults.schedule import TURN_SECONDS, Fault, bursts
from .servers import Servers
from .stored_play import gather
from .tournaments import SitAndGoLoop

TABLES, BORROWERS = 6, 2
THINK_SECONDS = 0.05
PATIENCE_SECONDS = 60  # after which a table counts as stuck
COUNTS = [
    *("full_disks", "full_disk_refusals", "full_disk_log_bytes", "untrue_readiness", "untrue_refusals"),
    *("repeated_errors", "stuck_readiness", "restores", "lost_in_restores", "doubled_in_restores", "kept_sign_ins"),
    *("old_commands", "obeyed_old_commands", "unasked_exits"),
]


class Run:
    def __init__(self, stores: dict[str, Store], fake_clock: FakeClock | None, small_disk: disk.Disk | None) -> None:
        self.stores, self.fake_clock, self.disk = stores, fake_clock, small_disk
        self.client_log, self.counts = ClientLog(), Counter(dict.fromkeys(COUNTS, 0))
        Room.change(day_ends_hour=(datetime.now(UTC).hour + 18) % 24)  # so a day that closes was closed early
        self.tickets, self.sit_and_gos, self.old_commands = seed_tables(), SitAndGoLoop(), OldCommands(self.counts)
        topping_up = [ticket.cookie for ticket in self.tickets if ticket.seat == 1]
        self.borrowers = Borrowers(topping_up[:BORROWERS], self.client_log)
        self.clients: list[Client] = []
        self.stuck: set[int] = set()
        self.last_hands: dict[int, int] = {}  # those that ended before the players fell asleep
        self.longest_lag = 0.0

    async def play(self, servers: Servers, options: argparse.Namespace) -> Json:
        self.servers, self.loop = servers, asyncio.get_running_loop()
        rng = random.Random(options.seed)
        faults = [fault for fault in self._catalog(random.Random(options.seed)) if _is_wanted(fault, options)]
        if not faults:
            raise SystemExit("This room has no such fault.")
        async with asyncio.TaskGroup() as self.tasks:
            await self._arrive()
            await self._see_every_table_move(_hand)
            figures = await self._inflict(faults, options.faults, rng)
            await self.sit_and_gos.finish(self.tournaments)
            await self._see_every_table_move(_hand)
            self.last_hands = {table: _hand(clients) - 1 for table, clients in self.tables.items()}
            self.last_hands |= dict(sorted(hand for hand in self.client_log.broadcast if hand[0] not in self.tables))
            if self.stores:
                self._check_subscriptions(self.stores["redis"])
            await self._see_the_clock_run()
            await self._go_away()
        return figures

    def verdict(self) -> Json:
        self.counts.update(reconcile(self.client_log, gather(), self.last_hands))
        problems = audit().problems
        for problem in [*self.client_log.broken, *problems]:
            self.servers.note(problem)
        return {
            "given_back_s": round(Downtime.objects.get().lost_seconds),
            **self.counts,
            **self.sit_and_gos.figures(),
            "broken_answers": len(self.client_log.broken),
            "early_days": ClosedDay.objects.count(),
            "stuck_tables": len(self.stuck),
            "audit_ok": not problems,
        }

    def _catalog(self, rng: random.Random) -> list[Fault]:
        """The first takes the whole room down."""
        servers, database = self.servers, self.stores.get("postgresql")
        faults = processes.catalog(servers.all, self.stores, self.clients)
        storage = {"postgresql", "clock"} if database else {"web1"}  # a faked clock can end PostgreSQL's transactions
        web = storage | {server.name for server in servers.web}
        if self.fake_clock:
            faults += clock.catalog(self.fake_clock, rng)
        if self.disk:
            full = partial(disk.full, self.disk, servers, database, self.client_log, self.counts)
            faults.append(Fault("fill the disk", storage, full))
        held = partial(self.old_commands.held, servers.web[0])
        if database:
            faults.append(Fault("stall with undone commands", web, partial(held, servers.web[1])))
        faults.append(Fault("stall with abandoned commands", web, held, is_rare=True))
        restores = Restores(servers, database, self.client_log, self.counts)
        everything = {part for fault in faults for part in fault.parts}
        running = partial(restores.of_a_running_room, self._players_away)
        faults.append(Fault("restore a stopped room", everything, restores.of_a_stopped_room, is_rare=True))
        faults.append(Fault("restore a running room", everything, running, is_rare=True))
        return faults

    async def _arrive(self) -> None:
        ports = self.servers.ports
        self.clients[:] = [Client(ticket, ports, self.client_log, THINK_SECONDS) for ticket in self.tickets]
        self.tables: defaultdict[int, list[Client]] = defaultdict(list)
        for client in self.clients:
            self.tables[client.ticket.table_id].append(client)
        jobs = [self.borrowers.play(ports), self._measure_lag(), *(client.play() for client in self.clients)]
        for *regulars, visitor in self.tables.values():
            jobs += [top_up_now_and_then(regulars[0]), come_and_go(visitor)]
        self.tournaments = self.tasks.create_task(self.sit_and_gos.play(ports, self.client_log, THINK_SECONDS))
        self.playing = [self.tournaments, *map(self.tasks.create_task, jobs)]

    async def _go_away(self) -> None:
        for task in self.playing:
            task.cancel()
        await asyncio.wait(self.playing)

    @contextmanager
    def _players_away(self) -> Iterator[None]:
        """For a fault's thread. They come back to new pages."""
        asyncio.run_coroutine_threadsafe(self._go_away(), self.loop).result()
        yield
        asyncio.run_coroutine_threadsafe(self._arrive(), self.loop).result()

    async def _measure_lag(self) -> None:
        """Clients that are short of CPU for most of a turn are timed out, through no fault of the room's."""
        while True:
            due = time.monotonic() + 0.1
            await asyncio.sleep(0.1)
            self.longest_lag = max(self.longest_lag, time.monotonic() - due)

    async def _inflict(self, faults: list[Fault], total: int, rng: random.Random) -> Json:
        """Waits for new hands after each burst, so that every fault strikes live play."""
        inflicted, slowest, began = [], 0.0, time.monotonic()
        for burst in bursts(faults, total, rng):
            await asyncio.sleep(rng.uniform(0, 0.5))
            self._note(", ".join(f"{fault.name} for {seconds:.1f} s" for fault, seconds in burst))
            await asyncio.gather(*[asyncio.to_thread(fault.inflict, seconds) for fault, seconds in burst])
            inflicted += burst
            waited = await self._see_every_table_move(_hand)
            self._note(f"every table dealt within {waited:.1f} s" if not self.stuck else f"stuck: {self.stuck}")
            slowest = max(slowest, waited)
            if self.stuck:
                break
            self.counts["stuck_readiness"] += await asyncio.to_thread(self._stays_unready)
        return {
            "faults": len(inflicted),
            "outages_over_a_turn": sum(fault.is_outage and seconds > TURN_SECONDS for fault, seconds in inflicted),
            "seconds": round(time.monotonic() - began),
            "slowest_recovery_s": round(slowest, 1),
            "longest_client_lag_s": round(self.longest_lag, 1),
        }

    def _stays_unready(self) -> bool:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not all(server.readiness().get("ready") for server in self.servers.web):
            if time.monotonic() > deadline:
                return True
            time.sleep(0.2)
        return False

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
            self.counts["unasked_exits"] += self.servers.revive()
            return {table for table in before if progress(self.tables[table]) == before[table]}

        waited = await wait_until(lambda: not waiting(), PATIENCE_SECONDS)
        self.stuck |= waiting()
        return waited

    def _note(self, text: str) -> None:
        self.servers.collect_logs()
        while self.client_log.missed:
            self.servers.note(f"a player heard of a timeout at {self.client_log.missed.pop(0)}")
        self.servers.note(text)


def _is_wanted(fault: Fault, options: argparse.Namespace) -> bool:
    kills_web = fault.name.startswith(("kill web", "restore"))
    return not (options.spare_web and kills_web) and any(words in fault.name for words in options.only or [""])


def _hand(clients: Sequence[Client]) -> int:
    return max(client.hand for client in clients)


def _sitting_out(clients: Sequence[Client]) -> int:
    return sum(seat["status"] == "sitting_out" for seat in clients[0].view["seats"].values())


def seed_tables() -> list[Ticket]:
    pace: Json = {"turn_seconds": TURN_SECONDS, "time_bank_seconds": 0, "pause_seconds": 0}
    drop: Json = {"rake_basis_points": 0, "drops": [[3, 2], [6, 5]], "drop_before_draw": 1}
    setups: list[Json] = [pace | {"limit": limit} | fee for fee in ({}, drop) for limit in LIMITS]
    numbered = enumerate(islice(cycle(setups), TABLES), 1)
    return [ticket for number, setup in numbered for ticket in full_table(number, spare=STACK, **setup)]
