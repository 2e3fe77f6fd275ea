"""The clock's tasks. Either may be late, lost or doubled: what is due is read from the database each time."""

from celery import shared_task

from casino.clock import room_time
from gameplay.dealer.deadlines import Sweep
from tables.schedule import clock as schedule
from tables.tournaments.directing import director
from tables.tournaments.models import Tournament
from tables.tournaments.tasks import direct
from tables.waitlist import clock as waitlists
from tables.waitlist.beat import Beat

from . import clock, services, store

BATCH = 50


@shared_task
def sweep() -> None:
    """Tends the longest-waiting tables itself, and hands any more to the other workers."""
    reading = clock.read()
    for tournament_id in _due_tournaments(reading):
        direct.apply_async((tournament_id, reading))
    due = store.due_ids(reading.now)
    for start in range(BATCH, len(due), BATCH):
        tend.apply_async((due[start : start + BATCH], reading))
    if due:
        services.tend(due[:BATCH], reading)


@shared_task
def tend(table_ids: list[int], reading: tuple[float, float, float]) -> None:
    if not (sweep := Sweep(*reading)).is_stale(room_time.time()):
        services.tend(table_ids, sweep)


@shared_task
def keep_schedule() -> None:
    """Opens and closes scheduled tables, and serves the waitlists."""
    if waitlists.has_work() or schedule.has_work(room_time.now()):
        beat = Beat.of(clock.read())
        if not room_time.is_waking():
            schedule.run(beat)
        waitlists.run(beat)


def _due_tournaments(reading: Sweep) -> list[int]:
    """One that starts by the calendar is neither started nor called off until the time is certain."""
    due = director.due_ids(reading)
    if due and room_time.is_waking():
        scheduled = {"status": Tournament.Status.REGISTERING, "starts_at__isnull": False}
        return list(Tournament.objects.filter(pk__in=due).exclude(**scheduled).values_list("pk", flat=True))
    return due
