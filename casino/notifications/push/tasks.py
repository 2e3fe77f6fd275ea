from celery import shared_task

from casino.clock import room_time
from casino.clock.beat import task_if
from casino.clock.retries import any_due

from . import delivery
from .models import Push


@task_if(any_due(Push))
def send_pushes() -> None:
    delivery.send_due()


@shared_task
@room_time.unless_in_doubt
def forget_old_pushes() -> None:
    delivery.forget_old()
