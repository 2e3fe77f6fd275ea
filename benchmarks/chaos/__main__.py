import argparse
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import uvloop

from benchmarks import chaos
from benchmarks.room import throwaway_room
from harness import faketime
from harness.clients import Json
from harness.temp_servers import installed, throwaway_stores

from .faults.disk import Disk
from .servers import Servers

FAILURES = re.compile(r"lost|doubled|missing|stuck|timeouts|untrue|repeated|kept|obeyed|broken|early")


def measure(options: argparse.Namespace, cleanup: ExitStack) -> Json:
    folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="steelwheel-chaos-")))
    folder.chmod(0o711)  # PostgreSQL may run as another user
    (data := folder / "disk").mkdir()
    clock, disk, stores = faketime.FakeClock(folder) if faketime.LIBRARY else None, None, {}
    env, left_out = (clock.env, []) if clock else ({}, ["the clock's steps and jumps: libfaketime is not installed"])
    try:
        disk = Disk(data, cleanup)
    except OSError as error:
        left_out.append(f"the full disk: {error}")
    with patch.object(tempfile, "tempdir", str(data)):
        if not options.embedded:
            stores["postgresql"], stores["redis"] = cleanup.enter_context(throwaway_stores(env))
            os.environ.update(DATABASE_URL=stores["postgresql"].url, REDIS_URL=stores["redis"].url)
        cleanup.enter_context(throwaway_room())
    from django.db import connection

    from casino.core.db.storage import use_one_connection

    from .run import Run

    run = Run(stores, clock, disk)
    connection.close()
    if stores:  # a pool would keep the connections that the faults end
        connection.close_pool()  # type: ignore[attr-defined]
        use_one_connection()
    if options.no_give_back:
        os.environ["DJANGO_SETTINGS_MODULE"] = "benchmarks.chaos.settings_without_give_back"
    figures = uvloop.run(run.play(Servers(bool(stores), env, folder, options.log, cleanup), options))
    return figures | run.verdict() | {"left_out": left_out}


def measure_side_by_side(options: argparse.Namespace, cleanup: ExitStack) -> Json:
    """Shares the faults among runs, each in a process of its own, and adds up their figures."""
    rooms = ["full", "embedded"] if options.both else ["embedded" if options.embedded else "full"]
    plan = [(room, options.seed + number) for room in rooms for number in range(options.seeds)][: options.faults]
    shared = ["--spare-web"] * options.spare_web + ["--no-give-back"] * options.no_give_back
    shared += [f"--only={words}" for words in options.only]
    processes = {}
    for place, (room, seed) in enumerate(plan):
        own = [f"--faults={len(range(place, options.faults, len(plan)))}", f"--seed={seed}"]
        own += ["--embedded"] * (room == "embedded")
        own += [f"--log={options.log.name}.{room}-{seed}"] * (options.log.name != os.devnull)
        command = [sys.executable, "-m", "benchmarks.chaos", "--json", *shared, *own]
        process = processes[f"{room}-{seed}"] = cleanup.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        cleanup.callback(process.terminate)
    runs = {name: json.loads(process.communicate()[0] or "{}") for name, process in processes.items()}
    return add_up(runs)


def add_up(runs: dict[str, Json]) -> Json:
    """A run that gave no figures has failed."""
    total: Json = {}
    for name in dict.fromkeys(name for figures in runs.values() for name in figures):
        values = [figures[name] for figures in runs.values() if figures]
        if name == "left_out":
            total[name] = sorted(set().union(*values))
        else:
            longest = name.startswith(("seconds", "slowest", "longest"))
            total[name] = all(values) if name == "audit_ok" else max(values) if longest else sum(values)
    failed = {name: failures(figures) for name, figures in runs.items() if failures(figures)}
    return total | {"runs": len(runs), "broken_runs": len(failed), "what_failed": failed}


def failures(figures: Json) -> list[str]:
    found = [name for name, value in figures.items() if FAILURES.match(name) and value]
    return found + ["audit_ok"] * (not figures["audit_ok"]) if "audit_ok" in figures else ["the run itself"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description=chaos.__doc__)
    parser.add_argument("--faults", type=int, default=200, help="in all")
    parser.add_argument("--seed", type=int, default=1, help="decides the faults, their order and their lengths")
    parser.add_argument("--seeds", type=int, default=1, help="runs side by side, with that seed and the next ones")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--embedded", action="store_true", help="the one-process room, on SQLite")
    kind.add_argument("--both", action="store_true", help="each seed on both kinds of room, side by side")
    parser.add_argument("--only", action="append", default=[], help="faults whose names have these words, such as disk")
    parser.add_argument("--spare-web", action="store_true", help="kill no web process, which holds the clock for long")
    parser.add_argument("--no-give-back", action="store_true", help="a control, in which outages time players out")
    parser.add_argument("--log", type=argparse.FileType("a"), default=os.devnull, help="for faults and servers' logs")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if min(options.faults, options.seeds) < 1:
        parser.error("--faults and --seeds must be positive")
    if not (options.embedded or installed()):
        parser.error("install PostgreSQL and Redis, or add --embedded")
    for name in ("DATABASE_URL", "REDIS_URL"):  # it kills its stores, so it never uses anyone else's
        os.environ.pop(name, None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it cleans up
    with ExitStack() as cleanup:
        figures = (measure_side_by_side if options.both or options.seeds > 1 else measure)(options, cleanup)
    print(json.dumps(figures) if options.json else "\n".join(f"{name:24} {value}" for name, value in figures.items()))
    return int(bool(failures(figures)))


if __name__ == "__main__":
    sys.exit(main())
