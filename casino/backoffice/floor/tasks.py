"""All on the slow queue. Each may be late, lost or doubled."""

from celery import shared_task

from casino.accounting.rollup import hand_stats
from casino.clock import room_time
from casino.ops.audit import background

from . import flags


@shared_task
def keep_watch() -> None:
    background.check()
    hand_stats.roll_up()
    flags.flag_shared_addresses()


@shared_task
def audit_if_due() -> None:
    background.audit_if_due()


@shared_task
@room_time.unless_in_doubt
def flag_flows() -> None:
    flags.flag_lopsided_flows()
