"""All on the slow queue. Each may be late, lost or doubled."""

from celery import shared_task

from casino.clock import room_time

from . import books, flags, tallies


@shared_task
def keep_watch() -> None:
    books.check()
    tallies.roll_up()
    flags.flag_shared_addresses()


@shared_task
def audit_if_due() -> None:
    books.audit_if_due()


@shared_task
@room_time.unless_in_doubt
def flag_flows() -> None:
    flags.flag_lopsided_flows()
