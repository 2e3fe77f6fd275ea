from celery import shared_task

from . import room


@shared_task
def refill_bots() -> None:
    room.refill_bots()
