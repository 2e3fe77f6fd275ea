"""Throwaway PostgreSQL and Redis servers on loopback, from the programs installed here."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg
import redis


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def reserved_port() -> Iterator[int]:
    """A server can listen on it, and Linux gives it to nobody else while that server is down."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        port = holder.getsockname()[1]
        if sys.platform != "linux":
            holder.close()
        yield port


def program(name: str) -> str | None:
    """Debian keeps PostgreSQL's programs off the PATH."""
    return shutil.which(name) or max(map(str, Path("/usr/lib/postgresql").glob(f"*/bin/{name}")), default=None)


def installed() -> bool:
    return all(map(program, ("initdb", "postgres", "redis-server")))


class Store:
    """A server that can be started again on the same port."""

    def __init__(self, command: list[str], url: str, ping: Callable[[str], object], **options: Any) -> None:
        self.command, self.url, self._ping, self._options = command, url, ping, options

    def start(self, seconds: float = 60) -> None:
        self.process = subprocess.Popen(self.command, **self._options)
        deadline = time.monotonic() + seconds
        while True:
            try:
                self._ping(self.url)
                return
            except (psycopg.OperationalError, redis.ConnectionError):
                if self.process.poll() is not None or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def stop(self) -> None:
        self.process.send_signal(signal.SIGINT)
        self.process.wait()


@contextmanager
def throwaway_stores(database_env: dict[str, str] | None = None) -> Iterator[tuple[Store, Store]]:
    """PostgreSQL, as durable as by default, and a Redis that keeps nothing."""
    with (
        tempfile.TemporaryDirectory(prefix="steelwheel-stores-") as folder,
        reserved_port() as database_port,
        reserved_port() as redis_port,
    ):
        options: dict[str, Any] = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        password = secrets.token_hex(16)
        Path(folder, "password").write_text(password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        initdb = "-D data -U steelwheel -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync"
        subprocess.run([str(program("initdb")), *initdb.split()], check=True, **options)
        postgres = f"-D data -h 127.0.0.1 -p {database_port} -c unix_socket_directories="
        database = Store(
            [str(program("postgres")), *postgres.split()],
            f"postgresql://steelwheel:{password}@127.0.0.1:{database_port}/postgres",
            lambda url: psycopg.connect(url).close(),
            env=os.environ | (database_env or {}),
            **options,
        )
        broker = Store(
            ["redis-server", "--bind", "127.0.0.1", "--port", str(redis_port), "--requirepass", password, "--save", ""],
            f"redis://:{password}@127.0.0.1:{redis_port}/0",
            lambda url: redis.Redis.from_url(url).ping(),
            **options,
        )
        database.start()
        try:
            broker.start()
            try:
                yield database, broker
            finally:
                broker.stop()
        finally:
            database.stop()
