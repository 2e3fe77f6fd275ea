"""The floor's tasks, all on the slow queue. Each may be late, lost or doubled."""

from celery import shared_task

from casino.clock import room_time
from casino.clock.beat import task_if
from casino.clock.conditions import lately
from tables.models import Sitting

from . import flags


@task_if(lately(Sitting, "started_at"), at_least_every=120)
def flag_addresses() -> None:
    flags.flag_shared_addresses()


@shared_task
@room_time.unless_in_doubt
def flag_flows() -> None:
    flags.flag_lopsided_flows()
