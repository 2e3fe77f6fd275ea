"""Celery beat's schedulers. They go by a monotonic clock, keep no file, and send only the tasks that have work."""

import logging
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, NamedTuple

from celery import Celery, Task, beat, shared_task
from django.db import connection

from casino.core.errors import describe

from . import conditions, room_time
from .conditions import Condition

logger = logging.getLogger(__name__)

QUIET_SECONDS = 20  # in which no condition has held, after which beat looks only once in...
QUIET_PAUSE_SECONDS = 1
MAX_WAITING = 100
SOON_SECONDS = 60
STOP_SECONDS = 5  # a delivery that is cut short is made again


def task_if(condition: Condition, at_least_every: float = 600) -> Callable[[Callable[[], None]], "Task[[], None]"]:
    """`shared_task`, for one that beat sends only while the condition holds.

    It is also sent at its first turn, and then once in so many seconds, for whatever the condition does not cover.
    """
    options: dict[str, Any] = {"only_if": condition, "at_least_every": at_least_every}  # which become its attributes
    return shared_task(bind=False, base=None, **options)


class Plan(NamedTuple):
    entry: Any  # Celery's
    every: float
    only_if: Condition | None
    at_least_every: float


class BaseScheduler(beat.Scheduler):
    """Every interval is counted from the start, so that tasks share a look and the process wakes seldom."""

    def setup_schedule(self) -> None:
        self.merge_inplace(self.app.conf.beat_schedule)
        self._plans = [self._plan(entry) for entry in self.schedule.values()]
        self._began = time.monotonic()
        self._before = self._elapsed = self._found_work_at = 0.0

    def tick(self, *args: Any, **kwargs: Any) -> float:
        """Returns the seconds until the next."""
        self._before, self._elapsed = self._elapsed, time.monotonic() - self._began
        turns = [plan for plan in self._plans if self._has_come(plan.every)]
        idle = self._without_work([plan.only_if for plan in turns if plan.only_if])
        for plan in turns:
            if plan.only_if not in idle or self._before < plan.every or self._has_come(plan.at_least_every):
                self.send(plan)
        pause = min(plan.every for plan in self._plans)
        if self._elapsed > self._found_work_at + QUIET_SECONDS:
            pause = max(pause, QUIET_PAUSE_SECONDS)
        return pause - (time.monotonic() - self._began) % pause

    def send(self, plan: Plan) -> None:
        raise NotImplementedError

    def _plan(self, entry: Any) -> Plan:
        task = self.app.tasks.get(entry.task)
        every = entry.schedule.seconds
        return Plan(entry, every, getattr(task, "only_if", None), getattr(task, "at_least_every", every))

    def _has_come(self, every: float) -> bool:
        return int(self._before / every) < int(self._elapsed / every)

    def _without_work(self, asked: list[Condition]) -> list[Condition]:
        """Those that do not hold. If the database will not say, every task is sent."""
        if not asked:
            return []
        try:
            room_time.refresh()
            answers = conditions.ask(asked, room_time.time())
        except Exception as error:
            logger.warning("Beat cannot tell what is due: %s", describe(error))
            connection.close()
            answers = [True] * len(asked)
        if any(answers):
            self._found_work_at = self._elapsed
        return [condition for condition, holds in zip(asked, answers, strict=True) if not holds]


class Scheduler(BaseScheduler):
    """For workers. It builds no backlog while they are away."""

    def setup_schedule(self) -> None:
        super().setup_schedule()
        self._space = Counter[str]()  # how many more tasks each queue is known to have room for

    def send(self, plan: Plan) -> None:
        self.apply_entry(plan.entry, self.producer)

    def apply_async(self, entry: Any, producer: Any = None, advance: bool = True, **kwargs: Any) -> Any:
        """Skips a task that will soon be due again if its queue is long, so that a worker that returns is current."""
        queue = entry.options.get("queue", self.app.conf.task_default_queue)
        if self._space[queue] <= 0:
            self._space[queue] = MAX_WAITING - producer.channel.queue_declare(queue).message_count
        if self._space[queue] <= 0 and entry.schedule.seconds <= SOON_SECONDS:
            return None
        self._space[queue] -= 1
        return super().apply_async(entry, producer, advance, **kwargs)


class EmbeddedScheduler(BaseScheduler):
    """Quick tasks share a thread. Each slow one has its own, so that a long audit delays no mail."""

    def setup_schedule(self) -> None:
        super().setup_schedule()
        self._waiting: set[str] = set()
        self._queues = defaultdict[str, SimpleQueue[Any]](SimpleQueue)
        self._threads: dict[str, threading.Thread] = {}

    def send(self, plan: Plan) -> None:
        entry = plan.entry
        group = entry.name if entry.options.get("queue") == "slow" else "clock"
        if entry.name not in self._waiting:
            self._waiting.add(entry.name)
            self._queues[group].put(entry)
        if group not in self._threads:
            self._threads[group] = threading.Thread(target=self._work, args=[group], name=group, daemon=True)
            self._threads[group].start()

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(self.tick()):
            pass
        self._waiting.clear()
        for queue in self._queues.values():
            queue.put(None)
        for thread in self._threads.values():
            thread.join()

    def _work(self, group: str) -> None:
        while (entry := self._queues[group].get()) and entry.name in self._waiting:
            self._waiting.discard(entry.name)
            self.apply_entry(entry)


@contextmanager
def embedded_beat(app: Celery) -> Iterator[None]:
    """Runs beat's schedule inside this process."""
    app.loader.import_default_modules()
    stop = threading.Event()
    thread = threading.Thread(target=EmbeddedScheduler(app).run, args=[stop], name="beat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(STOP_SECONDS)
