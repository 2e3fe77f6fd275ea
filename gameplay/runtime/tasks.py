"""The tasks that run every timer. Each may be late, lost or doubled: what is due is read from the database."""

from celery import shared_task

from casino.clock import outages, room_time
from casino.clock.beat import task_if
from casino.clock.conditions import exists
from casino.clock.tick import Tick
from casino.clock.timers import any_running
from casino.notifications.push.models import Subscription
from tables.schedule.timers import HAS_WORK, SCHEDULE
from tables.tournaments.timers import TOURNAMENTS
from tables.waitlist.timers import WAITLISTS

from . import turn_pushes
from .timers import TABLES

BATCH = 50
TIMERS = [TOURNAMENTS, TABLES, *SCHEDULE, WAITLISTS]
SHARED = {"tournaments": TOURNAMENTS, "tables": TABLES}  # among the workers


@task_if(outages.TICK_WANTED | any_running(TIMERS), at_least_every=outages.REST_SECONDS)
def run_tick() -> None:
    """Deals at the longest-waiting tables itself, and hands the tournaments and any more tables to other workers."""
    tick = outages.count(TIMERS)
    for tournament_id in TOURNAMENTS.due_ids(tick):
        process_due.delay("tournaments", [tournament_id], tick)
    due = TABLES.due_ids(tick)
    for start in range(BATCH, len(due), BATCH):
        process_due.delay("tables", due[start : start + BATCH], tick)
    if due:
        TABLES.process_due(due[:BATCH], tick)


@shared_task
def process_due(timer: str, ids: list[int], sent: tuple[float, float, float]) -> None:
    if not (tick := Tick(*sent)).is_stale(room_time.time()):
        SHARED[timer].process_due(ids, tick)


@task_if(HAS_WORK)
def run_schedule() -> None:
    """Opens and closes scheduled tables, once the date is certain, and serves the waitlists."""
    tick = outages.count(TIMERS)
    for timer in [WAITLISTS] if room_time.is_waking() else [*SCHEDULE, WAITLISTS]:
        timer.run(tick)


@task_if(outages.AWAKE & exists(Subscription))
def push_turns() -> None:
    turn_pushes.push_turns()
