from celery import shared_task

from casino.core.db import checkpoints
from casino.notifications import outbox


@shared_task
def send_mail() -> None:
    outbox.send_mail()


@shared_task
def checkpoint() -> None:
    checkpoints.checkpoint()
