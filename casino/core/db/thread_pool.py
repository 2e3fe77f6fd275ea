"""The bounded pool of threads on which a server's sockets reach the database. Each keeps its connection."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar, TypeVarTuple

from django.conf import settings
from django.db import connection

from casino.core import formats
from casino.core.db.errors import UNAVAILABLE

T = TypeVar("T")
R = TypeVar("R")
Args = TypeVarTuple("Args")

_pool = ThreadPoolExecutor(settings.DATABASE_THREADS, thread_name_prefix="database")
_background = ThreadPoolExecutor(2, thread_name_prefix="background")
_busy_since: dict[int, float] = {}  # by thread


def in_thread(work: Callable[[*Args], T], *args: *Args) -> asyncio.Future[T]:
    """Runs whole transactions. `work` must be safe to repeat: a connection that has died gets one retry."""

    readers = formats.active()  # in which a refusal is worded

    def attempt() -> T:
        _busy_since[threading.get_ident()] = time.monotonic()
        try:
            with formats.override(readers):
                return _retried(work, *args)
        finally:
            del _busy_since[threading.get_ident()]

    return asyncio.get_running_loop().run_in_executor(_pool, attempt)


def in_background(work: Callable[[*Args], T], *args: *Args) -> asyncio.Future[tuple[T, float]]:
    """For reading that no action should queue behind. Gives the result, and the CPU time that it took."""

    def timed() -> tuple[T, float]:
        began = time.thread_time()
        return _retried(work, *args), time.thread_time() - began

    return asyncio.get_running_loop().run_in_executor(_background, timed)


def _retried(work: Callable[[*Args], T], *args: *Args) -> T:
    try:
        return work(*args)
    except UNAVAILABLE:
        connection.close()
        return work(*args)


def longest_wait() -> float:
    """For how many seconds the oldest unfinished work has been with the database."""
    now = time.monotonic()
    return now - min(_busy_since.copy().values(), default=now)


class Batcher(Generic[T, R]):
    """Items that arrive while one batch is in the database go together in the next, and share its commit.

    While batches are shared they begin `spacing` seconds apart, unless the next is full.
    """

    def __init__(self, work: Callable[[list[T]], list[R]], most: int, spacing: float = 0) -> None:
        self._work, self._most, self._spacing = work, most, spacing
        self._waiting: list[tuple[T, asyncio.Future[R]]] = []
        self._drainer: asyncio.Task[None] | None = None

    def submit(self, item: T) -> asyncio.Future[R]:
        answer: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, answer))
        if self._drainer is None or self._drainer.done():
            self._drainer = asyncio.create_task(self._drain())
        return answer

    async def _drain(self) -> None:
        while batch := self._waiting[: self._most]:
            del self._waiting[: self._most]
            next_at = time.monotonic() + self._spacing
            try:
                results = await in_thread(self._work, [item for item, _ in batch])
            except Exception as error:
                batch, self._waiting = batch + self._waiting, []  # the rest would only wait to fail in turn
                for _, answer in batch:
                    if not answer.done():
                        answer.set_exception(error)
            else:
                for (_, answer), result in zip(batch, results, strict=True):
                    if not answer.done():
                        answer.set_result(result)
            if len(batch) > 1 and len(self._waiting) < self._most:
                await asyncio.sleep(next_at - time.monotonic())
