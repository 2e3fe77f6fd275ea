"""Progress bars, for long work that a command runs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

QUIET_SECONDS = 1  # a step that is over by then shows nothing
_shown = ContextVar("progress is shown", default=False)


@contextmanager
def showing_progress() -> Iterator[None]:
    """On standard error, if that is a terminal."""
    token = _shown.set(True)
    try:
        yield
    finally:
        _shown.reset(token)


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    if not _shown.get():
        return items
    layout = "{desc}: {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    return tqdm(items, label, total, leave=False, disable=None, delay=QUIET_SECONDS, bar_format=layout)
