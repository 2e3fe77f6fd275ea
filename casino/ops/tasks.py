from celery import shared_task

from casino.core.db import checkpoints


@shared_task
def checkpoint() -> None:
    checkpoints.checkpoint()
