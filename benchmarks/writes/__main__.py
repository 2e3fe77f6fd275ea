"""Times what a club writes, by page, API, socket, task and command, in a usual room and in one ten times its size."""

import argparse
import json
import os
import statistics
import sys
from collections.abc import Iterator

from harness.push_service import push_service

from ..old_room import Size, old_room
from ..timing import Json, gathered, in_own_process

USUAL = Size(players=50, days=21, tournaments=6, hands=1500)
SCALES = {"usual": 1, "large": 10}
SLOWEST = 5
# A cost has outgrown its job if it is over this many times what the job explains, and by more than this much.
MARGINS = {"ms": (2, 5), "queries": (1, 2), "steps": (2, 5000)}


def run(scale: int, rounds: int, seed: int) -> Json:
    size = Size(*(scale * each for each in USUAL))
    os.environ.update(STEELWHEEL_PUSH_NETWORKS="127.0.0.1", STEELWHEEL_WEBHOOK_NETWORKS="127.0.0.1")
    with old_room(size) as room, push_service() as pushes:
        from .club import Club
        from .meter import Meter
        from .scenes import SCENES
        from .sockets import running_bus

        meter = Meter(room)
        with running_bus():
            club = Club(meter, pushes, size.days // 7, seed)
            for _ in range(rounds):
                for scene in SCENES:
                    scene(club)
        return gathered(meter.medians())


def outgrown(usual: Json, large: Json) -> Json:
    growth = large["job"] / usual["job"]
    return {
        cost: [usual[cost], large[cost]]
        for cost, (times, plus) in MARGINS.items()
        if large[cost] > usual[cost] * growth * times + plus
    }


def compared(usual: Json, large: Json) -> Iterator[tuple[str, str, object]]:
    for interface, writes in large.items():
        medians = [
            round(statistics.median(each["ms"] for each in room[interface].values()), 1) for room in (usual, large)
        ]
        yield "median_ms", interface, medians
        for name in sorted(writes, key=lambda name: -writes[name]["ms"])[:SLOWEST]:
            yield "slowest_ms", f"{interface}: {name}", [usual[interface][name]["ms"], writes[name]["ms"]]
        for name, cost in writes.items():
            if costs := outgrown(usual[interface][name], cost):
                yield "outgrown", f"{interface}: {name}", costs


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.writes", description=__doc__)
    parser.add_argument("--room", choices=SCALES, help="only this one")
    parser.add_argument("--rounds", type=int, default=3, help="of which each figure is the median")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.rounds <= 0:
        parser.error("--rounds must be positive")
    if options.room:
        figures = run(SCALES[options.room], options.rounds, options.seed)
    else:
        figures = {name: in_own_process("writes", *sys.argv[1:], "--room", name) for name in SCALES}
        figures["summary"] = {"outgrown": {}} | gathered(compared(**figures))
    if options.json:
        print(json.dumps(figures))


main()
