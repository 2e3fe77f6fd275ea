"""The bounded pool of threads on which a server's sockets reach the database. Each keeps its connection."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from django.conf import settings
from django.db import connection

from .errors import UNAVAILABLE

T = TypeVar("T")
Args = TypeVarTuple("Args")

_pool = ThreadPoolExecutor(settings.DATABASE_THREADS, thread_name_prefix="database")


def in_thread(work: Callable[[*Args], T], *args: *Args) -> asyncio.Future[T]:
    """Runs whole transactions. `work` must be safe to repeat: a connection that has died gets one retry."""

    def attempt() -> T:
        try:
            return work(*args)
        except UNAVAILABLE:
            connection.close()
            return work(*args)

    return asyncio.get_running_loop().run_in_executor(_pool, attempt)
