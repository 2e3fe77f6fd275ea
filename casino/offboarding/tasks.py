from celery import shared_task

from . import unseating


@shared_task
def stand_up_those_kept_out() -> None:
    unseating.stand_up_those_kept_out()
