"""Celery beat's schedulers. They go by a monotonic clock, keep no file, and build no backlog for absent workers."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from celery import Celery, beat, schedules

MAX_WAITING = 100
SOON_SECONDS = 60
STOP_SECONDS = 5  # a delivery that is cut short is made again


def _monotonic_now() -> datetime:
    return datetime.fromtimestamp(time.monotonic(), UTC)


class MonotonicEntry(beat.ScheduleEntry):
    def __init__(self, *, schedule: Any, **fields: Any) -> None:
        if isinstance(schedule, int | float):
            schedule = schedules.schedule(schedule, nowfun=_monotonic_now)
        super().__init__(schedule=schedule, **fields)


class MonotonicScheduler(beat.Scheduler):
    Entry = MonotonicEntry

    def adjust(self, n: float, drift: float = 0) -> float:
        """Celery would wake 10 ms before each task is due, and then spin."""
        return n

    def install_default_entries(self, data: Any) -> None:
        """Omits Celery's cleanup entry. No results are kept, and its wall-clock schedule could block the others."""


class Scheduler(MonotonicScheduler):
    def apply_async(self, entry: Any, producer: Any = None, advance: bool = True, **kwargs: Any) -> Any:
        """Skips a task that will soon be due again if its queue is long, so that a worker that returns is current."""
        if producer and entry.schedule.is_due(entry.schedule.now()).next <= SOON_SECONDS:
            queue = entry.options.get("queue", self.app.conf.task_default_queue)
            if producer.channel.queue_declare(queue).message_count >= MAX_WAITING:
                return None
        return super().apply_async(entry, producer, advance, **kwargs)


@contextmanager
def embedded_beat(app: Celery) -> Iterator[None]:
    """Runs beat's schedule inside this process. Quick tasks share a thread.

    Each slow one has its own, so that a long audit delays no mail.
    """
    stop = threading.Event()
    groups = defaultdict(list)
    for name, entry in app.conf.beat_schedule.items():
        groups[name if entry.get("options", {}).get("queue") == "slow" else "clock"].append(name)

    def run(names: list[str]) -> None:
        scheduler = MonotonicScheduler(app)
        scheduler.schedule = {name: scheduler.schedule[name] for name in names}
        while not stop.wait(scheduler.tick()):
            pass

    app.loader.import_default_modules()
    threads = [threading.Thread(target=run, args=[names], name=group, daemon=True) for group, names in groups.items()]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(STOP_SECONDS)
