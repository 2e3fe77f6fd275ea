"""The room's own settings, and a count of every SQL statement, which the benchmark reads from a file a process."""

import mmap
import os
from collections.abc import Callable
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper

from casino.settings import *  # noqa: F403
from casino.settings import DATA_DIR

with (DATA_DIR / f"statements-{os.getpid()}").open("w+b") as file:
    file.truncate(8)
    _count = memoryview(mmap.mmap(file.fileno(), 8)).cast("Q")


def _counted(owner: type, name: str, statements: int) -> None:
    method: Callable[..., Any] = getattr(owner, name)

    def counting(*args: Any) -> Any:
        _count[0] += statements
        return method(*args)

    setattr(owner, name, counting)


_counted(CursorWrapper, "_execute", 1)
_counted(BaseDatabaseWrapper, "_commit", 2)  # and its BEGIN
