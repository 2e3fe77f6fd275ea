"""What a room with nobody in it costs: open but empty tables, and a weekly game on the schedule."""

import argparse
import json
import os
import time
from contextlib import suppress
from datetime import time as time_of_day
from datetime import timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4

import psutil
import psycopg

from .room import Room, throwaway_room

DAY = 24 * 60 * 60


def furnish(tables: int) -> None:
    from casino.clock import room_time
    from casino.players.actors import SYSTEM
    from tables.schedule.services import series
    from tables.services import open_table

    from .seeding import signed_in_player

    for number in range(1, tables + 1):
        open_table(actor=SYSTEM, name=f"Table {number}")
        signed_in_player(f"p{number}", 1000)
    first = room_time.today() + timedelta(days=3)
    when: dict[str, Any] = {
        "first_date": first,
        "weekdays": [first.weekday()],
        "starts": time_of_day(19),
        "closes": time_of_day(23),
    }
    series.publish(kind="cash", setup={"name": "Weekly game"}, key=uuid4(), actor=SYSTEM, **when)


def vacuum() -> None:
    """Does now what PostgreSQL would later do, once, for a new database."""
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as database:
        database.execute("VACUUM ANALYZE")
        database.execute("VACUUM FREEZE")  # the statistics that were just written, too


def flush_postgresql() -> None:
    """Has it write what is left from setting up, and drops its files from the kernel's cache.

    Linux caches a file that was written in bulk in large blocks, and counts a whole block for each small write to it.
    """
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as database:
        database.execute("CHECKPOINT")
        own = "SELECT current_setting('data_directory'), oid FROM pg_database WHERE datname = current_database()"
        [(folder, oid)] = database.execute(own)
    for path in [*Path(folder, "pg_wal").iterdir(), *Path(folder, "base", str(oid)).iterdir()]:
        with suppress(OSError), path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def bytes_written(room: Room) -> dict[str, int]:
    """As the kernel counts them: each page that a process makes dirty. Its ended children's are included."""
    written = dict.fromkeys(families := room.processes(), 0)
    for name, family in families.items():
        for process in family:
            with suppress(psutil.NoSuchProcess):
                written[name] += process.io_counters().write_bytes
    return written


def measure(room: Room, seconds: float) -> dict[str, Any]:
    written, cpu, began = bytes_written(room), room.cpu_seconds(), time.monotonic()
    time.sleep(seconds)
    lasted = time.monotonic() - began
    percent = {name: 100 * (spent - cpu[name]) / lasted for name, spent in room.cpu_seconds().items()}
    megabytes = {name: (total - written[name]) / 10**6 * DAY / lasted for name, total in bytes_written(room).items()}
    return {
        "stack": "full" if room.full else "embedded",
        "core_percent": round(sum(percent.values()), 2),
        "written_mb_a_day": round(sum(megabytes.values())),
        "core_percent_by_server": {name: round(share, 2) for name, share in percent.items()},
        "written_mb_a_day_by_server": {name: round(amount) for name, amount in megabytes.items()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.idle", description=__doc__)
    parser.add_argument("--tables", type=int, default=10)
    parser.add_argument("--settle", type=float, default=130, help="seconds to wait first (default: %(default)s)")
    parser.add_argument("--seconds", type=float, default=600, help="how long to measure (default: %(default)s)")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.seconds <= 0 or min(options.tables, options.settle) < 0:
        parser.error("--seconds must be positive, and --tables and --settle cannot be negative")
    if not psutil.LINUX:
        parser.error("it reads Linux's counters")
    with throwaway_room() as room:
        furnish(options.tables)
        if room.full:
            vacuum()
        os.environ["DJANGO_SETTINGS_MODULE"] = "casino.settings"  # the benchmarks' own write a count to a file
        room.open()
        time.sleep(options.settle)
        if room.full:
            flush_postgresql()
        figures = measure(room, options.seconds)
    print(json.dumps(figures) if options.json else "\n".join(f"{name:27} {value}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
