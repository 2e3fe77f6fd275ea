from celery import shared_task

from . import room, schedule


@shared_task
def refill_bots() -> None:
    room.refill_bots()


@shared_task
def tend_regulars() -> None:
    schedule.tend_regulars()
