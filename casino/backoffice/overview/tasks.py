from celery import shared_task

from . import counting, summary

SECONDS = 0.5  # of each run, so that counting an old room's past leaves the process free for its tables


@shared_task(only_if=counting.IS_BEHIND)
def count_play() -> None:
    counting.catch_up(SECONDS)


@shared_task
def send_summary() -> None:
    summary.send_if_due()
