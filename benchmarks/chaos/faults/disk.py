"""A disk that is really full: a tmpfs of the run's own, which holds the database."""

import os
import re
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psycopg

from benchmarks.chaos.servers import Servers
from harness.reconciliation import ClientLog
from harness.temp_servers import Store

ROOMY = 4 * 2**30  # only what is used takes memory
BITE_SECONDS = 3  # files have space to spare, so writes go on for a while
TOLD = "disk is full"
VAGUE = "cannot use its database"
ENTRY = re.compile(r"^(?=\d{4}-\d\d-\d\d )", re.MULTILINE)
INCIDENTAL = re.compile(r"\A\S+ \S+|[0-9a-f-]{36}|(?<![:\d])\d+")  # all numbers but those of lines of code


class Disk:
    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        """Raises OSError where mounting is not allowed."""
        self.folder, self._filler = folder, folder / "filler"
        _run("mount", "-t", "tmpfs", "-o", f"size={ROOMY},mode=711", "tmpfs", folder)
        cleanup.callback(_run, "umount", "--lazy", folder)  # this process still has files open there

    def fill(self) -> None:
        """Shrinks it to little more than it holds, and writes to the rest."""
        if (usage := shutil.disk_usage(self.folder)).total == ROOMY:
            _run("mount", "-o", f"remount,size={usage.used + 2**25}", self.folder)
        with suppress(OSError), self._filler.open("ab", buffering=0) as file:
            while True:
                file.write(bytes(2**20))

    def free(self) -> None:
        _run("mount", "-o", f"remount,size={ROOMY}", self.folder)
        self._filler.unlink()


@contextmanager
def full(disk: Disk, servers: Servers, database: Store | None, log: ClientLog, counts: Counter[str]) -> Iterator[None]:
    """Judges what the room says meanwhile: to a load balancer, to its players and in its logs."""
    with _supervised(database) as is_up:
        servers.collect_logs()
        disk.fill()
        told, deadline = len(log.put_off), time.monotonic() + BITE_SECONDS
        while len(log.put_off) == told and time.monotonic() < deadline:
            time.sleep(0.05)
        yield
        disk.fill()
        reports = [server.readiness() for server in servers.web]
        messages, texts, stayed_up = log.put_off[told:], servers.collect_logs(), is_up()
        disk.free()
    counts["full_disks"] += 1
    counts["full_disk_refusals"] += sum(TOLD in message for message in messages)
    counts["full_disk_log_bytes"] += sum(map(len, texts))
    counts["untrue_readiness"] += sum(report.get("database") == "ok" for report in reports)
    counts["untrue_refusals"] += stayed_up and sum(VAGUE in message for message in messages)
    counts["repeated_errors"] += repeats(texts)
    servers.note(f"the disk has space. Readiness was {[report.get('database') for report in reports]}, up: {stayed_up}")


def repeats(logs: Iterable[str]) -> int:
    """Entries that a server wrote more than twice, numbers apart. One that was restarted may write each again."""
    entries = Counter(
        (server, INCIDENTAL.sub("", entry))
        for server, log in enumerate(logs)
        for entry in ENTRY.split(log)
        if "(repeats: " not in entry
    )
    return sum(max(times - 2, 0) for times in entries.values())


@contextmanager
def _supervised(database: Store | None) -> Iterator[Callable[[], bool]]:
    """PostgreSQL stops if its own log cannot grow, and is started again. Gives a test of whether it has stayed up."""
    if not database:
        yield lambda: True
        return
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as witness:

        def is_up() -> bool:
            with suppress(psycopg.OperationalError):
                witness.execute("")
            return not witness.closed

        yield is_up
        if not is_up():
            database.stop()
            database.start()


def _run(*command: str | Path) -> None:
    if (done := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
        raise OSError(done.stderr.partition("\n")[0])
