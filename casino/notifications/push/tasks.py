from celery import shared_task

from casino.clock import room_time

from . import delivery


@shared_task
def send_pushes() -> None:
    delivery.send_due()


@shared_task
@room_time.unless_in_doubt
def forget_old_pushes() -> None:
    delivery.forget_old()
