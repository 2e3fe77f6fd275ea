from celery import shared_task

from . import counting

SECONDS = 0.5  # of each run, so that counting an old room's past leaves the process free for its tables


@shared_task
def count_play() -> None:
    counting.catch_up(SECONDS)
