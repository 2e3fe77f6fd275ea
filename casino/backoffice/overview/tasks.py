from celery import shared_task

from casino.clock.beat import task_if

from . import counting, summary

SECONDS = 0.5  # of each run, so that counting an old room's past leaves the process free for its tables


@task_if(counting.IS_BEHIND)
def count_play() -> None:
    counting.catch_up(SECONDS)


@shared_task
def send_summary() -> None:
    summary.send_if_due()
