"""The clock's tasks. Either may be late, lost or doubled: what is due is read from the database each time."""

from celery import shared_task

from . import clock, services, store
from .deadlines import Sweep

BATCH = 50


@shared_task
def sweep() -> None:
    """Tends the longest-waiting tables itself, and hands any more to the other workers."""
    reading = clock.read()
    due = store.due_ids(reading.now)
    for start in range(BATCH, len(due), BATCH):
        tend.apply_async((due[start : start + BATCH], reading), expires=clock.AWAY_SECONDS)
    if due:
        services.tend(due[:BATCH], reading)


@shared_task
def tend(table_ids: list[int], reading: tuple[float, float, float]) -> None:
    services.tend(table_ids, Sweep(*reading))
