from celery import shared_task

from . import seats


@shared_task
def stand_up_those_kept_out() -> None:
    seats.stand_up_those_kept_out()
