"""The room's processes. Each start is a fork of one that has imported the code, and then runs the usual command."""

import multiprocessing
import os
import runpy
import socket
import sys
import time
from contextlib import ExitStack, suppress
from multiprocessing import forkserver
from pathlib import Path
from typing import IO
from unittest.mock import patch

import httpx

from benchmarks.room import BEAT, WORKER
from harness.clients import Json
from harness.temp_servers import reserved_port

FORKS = multiprocessing.get_context("forkserver")


class Server:
    def __init__(self, name: str, module: list[str], logs: Path, port: int = 0) -> None:
        self.name, self.module, self.port, self.log = name, module, port, logs / f"{name}.log"
        self.log.write_text("")
        self._read = 0

    def start(self) -> None:
        self.process = FORKS.Process(target=_run, args=(self.module, self.log))
        self.process.start()

    def kill(self) -> None:
        self.process.kill()
        self.process.join()

    def wait_until_listening(self) -> None:
        while self.port:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            if not self.process.is_alive():
                raise RuntimeError(f"{self.name} did not start: {self.read_log()}")
            time.sleep(0.05)

    def readiness(self, seconds: float = 3) -> Json:
        """Empty if it does not answer."""
        with suppress(httpx.TransportError):
            url = f"http://127.0.0.1:{self.port}/readyz"
            return dict(httpx.get(url, timeout=seconds, trust_env=False, verify=False).json())
        return {}

    def read_log(self) -> str:
        """What it has logged since the last call."""
        with self.log.open("rb") as file:
            file.seek(self._read)
            self._read += len(text := file.read())
        return text.decode(errors="replace")


class Servers:
    """One web process for an embedded room. A full stack has two, with two workers and beat."""

    def __init__(self, full: bool, env: dict[str, str], folder: Path, log: IO[str], cleanup: ExitStack) -> None:
        self.folder, self._log = folder, log
        forkserver.set_forkserver_preload(["benchmarks.chaos.preloaded"])
        with patch.dict(os.environ, env):
            forkserver.ensure_running()
        self.ports = [cleanup.enter_context(reserved_port()) for _ in range(1 + full)]
        self.web = [
            Server(f"web{number}", ["django", "serve", "--port", str(port)], folder, port)
            for number, port in enumerate(self.ports, 1)
        ]
        self.all = list(self.web)
        if full:
            self.all += [Server(name, [*WORKER, f"--hostname={name}"], folder) for name in ("worker1", "worker2")]
            self.all.append(Server("beat", BEAT, folder))
        cleanup.callback(self.collect_logs)
        cleanup.callback(_kill_forks)
        self.start()

    def start(self) -> None:
        for server in self.all:
            server.start()
        for server in self.web:
            server.wait_until_listening()

    def kill(self) -> None:
        for server in self.all:
            server.kill()

    def revive(self) -> int:
        """Starts again whatever has exited by itself, as a supervisor would. Returns how many had."""
        exited = [server for server in self.all if not server.process.is_alive()]
        for server in exited:
            self.note(f"{server.name} has exited")
            server.start()
        return len(exited)

    def manage(self, *arguments: str) -> None:
        """Runs a command of `steelwheel` to its end."""
        command = Server(arguments[0], ["django", *arguments], self.folder)
        command.start()
        command.process.join()
        if command.process.exitcode:
            raise RuntimeError(f"{command.name} failed: {command.read_log()}")

    def collect_logs(self) -> list[str]:
        """Moves what each has logged since the last call to the run's log, and returns it."""
        texts = [server.read_log() for server in self.all]
        self._log.writelines(texts)
        return texts

    def note(self, text: str) -> None:
        print(time.strftime("%Y-%m-%d %H:%M:%S"), "CHAOS", text, file=self._log, flush=True)


def _kill_forks() -> None:
    for process in FORKS.active_children():
        process.kill()


def _run(module: list[str], log: Path) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), sys.stderr.fileno())
    sys.argv = module
    runpy.run_module(module[0], run_name="__main__", alter_sys=True)
