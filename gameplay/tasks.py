"""The clock's tasks. Either may be late, lost or doubled: what is due is read from the database each time."""

from celery import shared_task
from django.utils import timezone

from tables.schedule import clock as schedule
from tables.tournaments import director
from tables.tournaments.tasks import direct
from tables.waitlist import clock as waitlists
from tables.waitlist.beat import Beat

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


@shared_task
def keep_schedule() -> None:
    """Opens and closes scheduled tables, and serves the waitlists."""
    if waitlists.has_work() or schedule.has_work(timezone.now()):
        beat = Beat.of(clock.read())
        schedule.run(beat)
        waitlists.run(beat)
