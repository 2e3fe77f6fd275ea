"""Spreading a command's long calculation over the machine's cores, while the command goes on with other work."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any, Generic, TypeVar

import django
from django.db import connection

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_PROCESSES = 8  # one process cannot read jobs for more
AHEAD = 48  # unfinished jobs: enough to last through a long query


@contextmanager
def map_across_cores(function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Iterator[Result]]:
    """Gives the results in order, of a function that needs no database. Its processes share no connection.

    The work goes on from the block's first query. Only this connection can read the jobs as its transaction has
    them, so more are read and sent before each query that the block makes.
    """
    processes = min(os.cpu_count() or 1, MAX_PROCESSES)
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), initializer=_start)
    work = Work(pool, function, iter(jobs))
    try:
        with connection.execute_wrapper(work.before_query):
            yield work.results()
    finally:
        pool.shutdown(cancel_futures=True)


class Work(Generic[Job, Result]):
    def __init__(self, pool: Executor, function: Callable[[Job], Result], jobs: Iterator[Job]) -> None:
        self._pool, self._function, self._jobs = pool, function, jobs
        self._running, self._done = deque[Future[Result]](), deque[Future[Result]]()
        self._reading = False

    def before_query(self, execute: Callable[..., Any], *query: Any) -> Any:
        if not self._reading:
            self._send_more()
        return execute(*query)

    def results(self) -> Iterator[Result]:
        self._send_more()
        while waiting := self._done or self._running:
            yield waiting.popleft().result()
            self._send_more()

    def _send_more(self) -> None:
        while self._running and self._running[0].done():
            self._done.append(self._running.popleft())
        self._reading = True
        for job in islice(self._jobs, AHEAD - len(self._running)):
            self._running.append(self._pool.submit(self._function, job))
        self._reading = False


def _start() -> None:
    if hasattr(os, "nice"):
        os.nice(10)  # it takes the time that the command, the database and a running room leave
    django.setup()
