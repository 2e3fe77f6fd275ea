"""A throwaway room for benchmarks, run by the same commands as a real one."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

import django
import psutil
import psycopg
import redis
from django.core.management import call_command
from django.db import connection

from casino.core.console.open_files import allow_many_sockets
from harness.temp_servers import free_port

ROOT = Path(__file__).resolve().parents[1]
WORKER = ["celery", "-A", "casino", "worker", "--pool=threads", "--concurrency=2"]
BEAT = ["celery", "-A", "casino", "beat"]
COPY = "CREATE DATABASE {} TEMPLATE {} STRATEGY FILE_COPY"


class Server:
    """One of the room's processes, which can be started again."""

    def __init__(self, name: str, module: list[str], port: int = 0, log: IO[str] | None = None) -> None:
        self.name, self.module, self.port, self.log = name, module, port, log
        self.start()

    def start(self) -> None:
        command = [sys.executable, "-m", *self.module]
        self.process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=self.log)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def wait_until_listening(self) -> None:
        while self.process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.05)
        raise RuntimeError(f"{self.name} did not start.")


class Room:
    """This process is set up as one of the room's own, so that it can fill the room and audit it."""

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self.folder, self._cleanup = folder, cleanup
        self.full = "DATABASE_URL" in os.environ
        self.servers: list[Server] = []

    def open(self, web: int = 1, workers: int = 1, log: IO[str] | None = None) -> None:
        for number in range(1, web + 1):
            port = free_port()
            self._run(Server(f"web{number}", ["django", "serve", "--port", str(port)], port, log))
        if self.full:
            for number in range(1, workers + 1):
                self._run(Server(f"worker{number}", [*WORKER, f"--hostname=worker{number}"], log=log))
            self._run(Server("beat", BEAT, log=log))
        for server in self.servers[:web]:
            server.wait_until_listening()

    @property
    def ports(self) -> list[int]:
        return [server.port for server in self.servers if server.port]

    def processes(self) -> dict[str, list[psutil.Process]]:
        """Every server's processes. PostgreSQL and Redis must be on this machine, and otherwise idle."""
        roots = {server.name: psutil.Process(server.process.pid) for server in self.servers}
        if self.full:
            with psycopg.connect(os.environ["DATABASE_URL"]) as database:
                roots["postgresql"] = psutil.Process(psutil.Process(database.info.backend_pid).ppid())
            with redis.Redis.from_url(os.environ["REDIS_URL"]) as broker:
                roots["redis"] = psutil.Process(broker.info()["process_id"])
        return {name: [root, *root.children(recursive=True)] for name, root in roots.items()}

    def cpu_seconds(self) -> dict[str, float]:
        return {name: sum(map(_cpu_seconds, family)) for name, family in self.processes().items()}

    def rss_mb(self) -> int:
        """Resident memory. On Linux a page that several processes share, as PostgreSQL's do, counts once."""
        total = 0
        for family in self.processes().values():
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    try:
                        total += process.memory_full_info().pss
                    except (AttributeError, psutil.AccessDenied):
                        total += process.memory_info().rss
        return total // 2**20

    def statements(self) -> int:
        files = [self.folder / f"statements-{server.process.pid}" for server in self.servers]
        return sum(int.from_bytes(file.read_bytes(), sys.byteorder) for file in files)

    def keep_as(self, name: str) -> None:
        """Before it is opened, and only on PostgreSQL."""
        if self.full:
            connection.close()
            connection.close_pool()  # type: ignore[attr-defined]
            with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as server:
                server.execute(COPY.format(name, server.info.dbname))

    def _run(self, server: Server) -> None:
        self.servers.append(server)
        self._cleanup.callback(server.kill)


@contextmanager
def throwaway_room(copy_of: str = "") -> Iterator[Room]:
    """Embedded, or in a database of its own on the server that DATABASE_URL names. It is migrated, not yet open.

    It starts as a copy of the database that was kept under that name, if there is one.
    """
    allow_many_sockets()
    with ExitStack() as cleanup:
        folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="steelwheel-benchmark-"))
        os.environ.pop("STEELWHEEL_URL", None)
        os.environ["STEELWHEEL_BACKUPS_KEPT"] = "0"
        key = "for-benchmarks-only-" * 3  # always the same, since a kept database is encrypted under it
        os.environ.update(DJANGO_SETTINGS_MODULE="benchmarks.settings", STEELWHEEL_DATA_DIR=folder, SECRET_KEY=key)
        if url := os.environ.get("DATABASE_URL"):
            os.environ["DATABASE_URL"] = cleanup.enter_context(own_database(url, copy_of))
        else:
            Path(folder, "secret-key").write_text(os.environ["SECRET_KEY"])
        django.setup()
        call_command("migrate", verbosity=0)
        yield Room(Path(folder), cleanup)


@contextmanager
def own_database(url: str, copy_of: str = "") -> Iterator[str]:
    name = f"steelwheel_benchmark_{secrets.token_hex(4)}"
    with psycopg.connect(url, autocommit=True) as server:
        kept = server.execute("SELECT 1 FROM pg_database WHERE datname = %s", [copy_of]).fetchone()
        server.execute(COPY.format(name, copy_of) if kept else f"CREATE DATABASE {name}")
    try:
        yield urlsplit(url)._replace(path=f"/{name}").geturl()
    finally:
        with psycopg.connect(url, autocommit=True) as server:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
        with redis.Redis.from_url(os.environ["REDIS_URL"]) as broker:
            for key in broker.scan_iter(f"steelwheel:{name}:*"):
                broker.delete(key)


def _cpu_seconds(process: psutil.Process) -> float:
    """With that of its children that have ended."""
    with suppress(psutil.NoSuchProcess):
        return sum(process.cpu_times()[:4])
    return 0
