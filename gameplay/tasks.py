"""The clock's tasks. Either may be late, lost or doubled: what is due is read from the database each time."""

from celery import shared_task

from tables.tournaments import director
from tables.tournaments.tasks import direct

from . import clock, services, store
from .deadlines import Sweep

BATCH = 50


@shared_task
def sweep() -> None:
    """Tends the longest-waiting tables itself, and hands any more to the other workers."""
    reading = clock.read()
    for tournament_id in director.due_ids(reading):
        direct.apply_async((tournament_id, reading), expires=clock.AWAY_SECONDS)
    due = store.due_ids(reading.now)
    for start in range(BATCH, len(due), BATCH):
        tend.apply_async((due[start : start + BATCH], reading), expires=clock.AWAY_SECONDS)
    if due:
        services.tend(due[:BATCH], reading)


@shared_task
def tend(table_ids: list[int], reading: tuple[float, float, float]) -> None:
    services.tend(table_ids, Sweep(*reading))
