import argparse
import asyncio
import json
import os
import re
import sys
import time
from collections import Counter
from pathlib import Path

import uvloop

from benchmarks import soak
from benchmarks.chaos.client import Client, wait_until
from benchmarks.room import Room, throwaway_room
from harness import resource_leaks
from harness.clients import Json
from harness.reconciliation import ClientLog, reconcile

from . import cash_load, gauges

SAMPLES = 180
PATIENCE_SECONDS = 60  # after which a table counts as stuck
HARM = ("lost", "doubled", "missing", "stuck", "timeouts")
COMPLAINT = re.compile(r"\b(?:WARNING|ERROR|CRITICAL)\b.*|^Traceback.*", re.MULTILINE)


class Run:
    def __init__(self, room: Room, options: argparse.Namespace) -> None:
        from benchmarks.chaos.tournaments import SitAndGoLoop
        from benchmarks.seeding import STACK, full_table, signed_in_player

        from .http_load import Office

        self.room, self.options = room, options
        self.done, self.errors = Counter[str](), Counter[str]()
        self.client_log, self.sit_and_gos = ClientLog(), SitAndGoLoop()
        pace: Json = {"turn_seconds": 120, "pause_seconds": 1}
        self.seated = [full_table(number, spare=STACK, **pace) for number in range(1, options.tables + 1)]
        _, self.watcher = signed_in_player("watcher", 1)
        self.office = Office([ticket.cookie for table in self.seated for ticket in table], self.done, self.errors)
        self.samples: list[resource_leaks.Sample] = []
        self.last_hands: dict[int, int] = {}

    async def play(self) -> Json:
        ports, think = self.room.ports, self.options.think
        tables = [
            [cash_load.SeedingClient(ticket, ports, self.client_log, think) for ticket in table]
            for table in self.seated
        ]
        async with asyncio.TaskGroup() as tasks:
            jobs = [job for table in tables for job in cash_load.table_jobs(table, self.watcher, self.done)]
            tournaments = tasks.create_task(self.sit_and_gos.play(ports, self.client_log, think / 4))
            playing = [tournaments, *map(tasks.create_task, [*jobs, self.office.work(ports)])]
            figures = await self._sample_resources()
            await self.sit_and_gos.finish(tournaments)
            await asyncio.gather(*[self._see_a_hand_end(table[0]) for table in tables])
            for task in playing:
                task.cancel()
        return figures

    async def _sample_resources(self) -> Json:
        seconds, began, spent = 60 * self.options.minutes, time.monotonic(), self.room.cpu_seconds()
        while time.monotonic() < began + seconds:
            await asyncio.sleep(max(seconds / SAMPLES, 1))
            self.samples.append(await asyncio.to_thread(gauges.sample, self.room))
            print(json.dumps(self.samples[-1]), file=self.options.samples, flush=True)
        cpu = sum(self.room.cpu_seconds().values()) - sum(spent.values())
        return {"minutes": self.options.minutes, "server_cores": round(cpu / (time.monotonic() - began), 2)}

    async def _see_a_hand_end(self, client: Client) -> None:
        before = client.hand
        await wait_until(lambda: client.hand > before, PATIENCE_SECONDS)
        self.errors["stuck_tables"] += client.hand == before
        self.last_hands[client.ticket.table_id] = client.hand - 1


def measure(room: Room, options: argparse.Namespace) -> Json:
    from benchmarks.chaos.stored_play import gather
    from casino.ops.audit.room import audit

    run, log = Run(room, options), room.folder / "log"
    with log.open("w") as file:
        room.open(web=options.web, log=file)
    figures = uvloop.run(run.play())
    counts = reconcile(run.client_log, gather(), run.last_hands) | run.sit_and_gos.figures()
    harm = {name: counts.pop(name) for name in list(counts) if name.startswith(HARM)}
    errors = run.errors + Counter(harm) + _complaints(log)
    trends, report = resource_leaks.trends(run.samples), audit()
    verdict = {"errors": errors.total(), "flat": all(trend["flat"] for trend in trends.values()), "audit_ok": report.ok}
    return figures | counts | run.done | trends | {"what_failed": [*errors, *report.problems]} | verdict


def _complaints(log: Path) -> Counter[str]:
    """The servers' log also goes to stderr, for its tracebacks."""
    sys.stderr.write(text := log.read_text())
    return Counter(COMPLAINT.findall(text))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=soak.__doc__)
    parser.add_argument("--minutes", type=float, default=30, help="the first half warms up")
    parser.add_argument("--tables", type=int, default=8, help="cash tables")
    parser.add_argument("--think", type=float, default=0.05, help="mean seconds a decision at those")
    parser.add_argument("--web", type=int, default=1, help="web processes")
    parser.add_argument("--samples", type=argparse.FileType("w"), default=os.devnull, help="for each reading, as JSON")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if min(options.minutes, options.tables, options.web) <= 0 or not 0 <= options.think <= 10:
        parser.error("--minutes, --tables and --web must be positive, and --think from 0 to 10")
    with throwaway_room() as room:
        if options.web > 1 and not room.full:
            parser.error("an embedded room has one web process: set DATABASE_URL and REDIS_URL")
        figures = measure(room, options)
    print(json.dumps(figures) if options.json else "\n".join(f"{name:24} {value}" for name, value in figures.items()))
    return int(figures["errors"] > 0 or not (figures["flat"] and figures["audit_ok"]))


if __name__ == "__main__":
    sys.exit(main())
