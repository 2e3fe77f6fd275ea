"""Plays real six-seat raked cash hands of both games over signed-in sockets, and measures what they cost."""

import argparse
import asyncio
import gc
import json
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import msgspec
import uvloop
from websockets.asyncio.client import ClientConnection

from gameplay.engine import LIMITS, NO_LIMIT
from harness.clients import Json, Seeder, Ticket, apply_patch, choose, open_socket

from .room import Room, throwaway_room

STARTS_A_SECOND = 30  # tables
WARM_UP_SECONDS = 3
OVERLOAD_SECONDS = 0.25  # for the mean action, where players think: the room is not keeping up
LONGEST_HAND = 25  # decisions, roughly
DOZE_CHANCE = 0.005  # of letting a turn time out, where players think


@dataclass
class Stats:
    latencies: list[float] = field(default_factory=list)  # one for each action
    lateness: list[float] = field(default_factory=list)  # one for each deal and timeout
    received: int = 0  # bytes
    hands: int = 0
    refusals: int = 0
    measuring: bool = False
    seeded: list[bool] = field(default_factory=list)  # for each player's hand, whether their seed was in its deal

    def reset(self) -> None:
        vars(self).update(vars(Stats(measuring=True)))


class Table:
    """Six clients, and the stopwatches that they share."""

    def __init__(self, tickets: list[Ticket], think: float, stats: Stats) -> None:
        self.tickets, self.think, self.stats = tickets, think, stats
        self.rng = random.Random(tickets[0].table_id)
        self.hurried = self.rng.randrange(LONGEST_HAND)  # so that the tables are spread over the stages of a hand
        self.in_flight: dict[tuple[int, str], list[float]] = {}  # when it was sent, and how many have yet to hear
        self.last_sent = 0.0
        self.due: float | None = None  # when the clock should next act
        self.dozed: set[int] = set()

    async def play(self, socket: ClientConnection, seat: int) -> None:
        view: Json = {}
        decided, seeder = None, Seeder()
        async with asyncio.TaskGroup() as thinking:
            while True:
                data = await socket.recv(decode=False)
                self.stats.received += len(data)
                message = msgspec.json.decode(data)
                if message["type"] == "snapshot":
                    view = message["view"]
                elif message["type"] == "update":
                    apply_patch(view, message["patch"])
                    self._time(view, message["patch"].get("hand") or {}, seat)
                    if proof := message["patch"].get("you", {}).get("proof"):
                        self.stats.seeded.append(str(seat) in proof.get("seeds", ()))
                        if seeds := seeder.due(view):  # the hand gave them no move to ride on
                            await socket.send(msgspec.json.encode(seeds | {"type": "seeds", "id": "seeds"}), text=True)
                self.stats.refusals += message["type"] == "error" and message["id"] != "seeds"  # seeds may be late
                if "you" not in view:
                    raise SystemExit("The room is overloaded: a player timed out until they lost their seat.")
                if "options" in view["you"] and decided != (decided := (view["hand"]["number"], view["hand"]["turn"])):
                    command = choose(view, self.rng) | seeder.due(view)
                    self.hurried -= 1
                    if self.hurried > 0 or not self.think:
                        await self._act(socket, command, seat)
                    elif not self._dozes(view, seat):
                        thinking.create_task(self._think(socket, command, seat))

    def _dozes(self, view: Json, seat: int) -> bool:
        """Lets a turn time out now and then, once for each seat, so that nobody is sat out."""
        if not self.stats.measuring:  # while the crowd arrives, the room rightly holds its clock
            return False
        if view["hand"]["street"] == "declare" or seat in self.dozed or self.rng.random() > DOZE_CHANCE:
            return False
        self.dozed.add(seat)
        self.due = self.last_sent = view["hand"]["turn_ends"] / 1000
        return True

    async def _think(self, socket: ClientConnection, command: Json, seat: int) -> None:
        await asyncio.sleep(self.think * self.rng.uniform(0.5, 1.5))
        await self._act(socket, command, seat)

    async def _act(self, socket: ClientConnection, command: Json, seat: int) -> None:
        self.last_sent = time.time()
        decision = f"seat {seat}" if command["type"] == "declare" else str(command["turn"])
        self.in_flight[command["hand"], decision] = [self.last_sent, len(self.tickets)]
        await socket.send(msgspec.json.encode(command | {"id": f"{command['hand']}-{command['turn']}"}), text=True)

    def _time(self, view: Json, news: Json, seat: int) -> None:
        now = time.time()
        for number, action in news.get("log", {}).items():
            if action:
                key = (view["hand"]["number"], f"seat {action['seat']}" if action["kind"] == "declare" else number)
                if flight := self.in_flight.get(key):
                    flight[1] -= 1
                    if not flight[1]:
                        self.stats.latencies.append(now - self.in_flight.pop(key)[0])
                elif seat == 1:
                    self._note_the_clock(now)
        if seat == 1 and "number" in news:
            self._note_the_clock(now)
        if seat == 1 and (result := news.get("result")):
            self.stats.hands += 1
            self.due = self.last_sent + view["table"]["pause_seconds"] / (1 if result["showdown"] else 2)

    def _note_the_clock(self, now: float) -> None:
        if self.due is not None and now >= self.due:
            self.stats.lateness.append(now - self.due)
            self.due = None


@asynccontextmanager
async def playing(room: Room, seated: list[list[Ticket]], think: float) -> AsyncIterator[Stats]:
    """Connects everyone, starts the tables one by one, and lets them warm up."""
    stats, ports, players, last_sockets = Stats(), room.ports, [], []
    gc.disable()  # or this process's pauses would be taken for the room's
    async with asyncio.TaskGroup() as tasks:
        for table in [Table(tickets, think, stats) for tickets in seated]:
            sockets = await asyncio.gather(
                *(open_socket(ports[each.seat % len(ports)], each) for each in table.tickets)
            )
            for ticket, socket in zip(table.tickets, sockets, strict=True):
                players.append(tasks.create_task(table.play(socket, ticket.seat)))
            last_sockets.append(sockets[-1])
        for socket in last_sockets:
            await socket.send('{"type": "come_back", "id": "here"}')
            await asyncio.sleep(1 / STARTS_A_SECOND)
        await asyncio.sleep(WARM_UP_SECONDS + 3 * think)
        yield stats
        for player in players:
            player.cancel()
    gc.enable()


async def measure(room: Room, seated: list[list[Ticket]], think: float, seconds: float) -> Json:
    async with playing(room, seated, think) as stats:
        cpu_before, statements_before = room.cpu_seconds(), room.statements()
        stats.reset()
        await asyncio.sleep(seconds)
        cpu = {name: spent - cpu_before[name] for name, spent in room.cpu_seconds().items()}
        statements, rss_mb = room.statements() - statements_before, room.rss_mb()
    if not (actions := len(stats.latencies)):
        raise SystemExit("No action was played. Give it more --seconds.")
    return {
        "actions_per_s": round(actions / seconds),
        "cpu_ms": round(1000 * sum(cpu.values()) / actions, 3),
        "p50_ms": percentile_ms(stats.latencies, 0.5),
        "p99_ms": percentile_ms(stats.latencies, 0.99),
        "bytes_per_viewer": round(stats.received / actions / len(seated[0])),
        "sql_per_action": round(statements / actions, 2),
        "rss_mb": rss_mb,
        "hands": stats.hands,
        "seeded": round(sum(stats.seeded) / max(len(stats.seeded), 1), 2),
        "clock_late_max_ms": percentile_ms(stats.lateness, 1),
        "refusals": stats.refusals,
        "overloaded": bool(think) and sum(stats.latencies) / actions > OVERLOAD_SECONDS,
        "cpu_ms_by_server": {name: round(1000 * spent / actions, 3) for name, spent in cpu.items()},
    }


def percentile_ms(seconds: list[float], share: float) -> float | None:
    return round(1000 * sorted(seconds)[int(share * (len(seconds) - 1))], 1) if seconds else None


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.live", description=__doc__)
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--think", type=float, default=0, help="mean seconds a decision; 0 saturates the room")
    parser.add_argument("--seconds", type=float, default=10, help="how long to measure, after warming up")
    parser.add_argument("--web", type=int, default=1, help="web processes, with every table split across them")
    parser.add_argument("--limit", choices=LIMITS, default=NO_LIMIT.code)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if min(options.tables, options.web, options.seconds) <= 0 or not 0 <= options.think <= 100:
        parser.error("--tables, --web and --seconds must be positive, and --think from 0 to 100")
    with throwaway_room() as room:
        if options.web > 1 and not room.full:
            parser.error("an embedded room has one web process: set DATABASE_URL and REDIS_URL")
        from casino.ops.audit.room import audit

        from .seeding import full_table

        pace = {"pause_seconds": min(round(options.think), 30), "turn_seconds": round(2 * options.think) + 5}
        pace["limit"] = options.limit
        seated = [
            full_table(number, sitting_out=True, time_bank_seconds=0, **pace) for number in range(1, options.tables + 1)
        ]
        room.open(web=options.web)
        figures = uvloop.run(measure(room, seated, options.think, options.seconds)) | {"audit_ok": audit().ok}
    print(json.dumps(figures) if options.json else "\n".join(f"{name:18} {value}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
