from celery import shared_task

from casino.clock import room_time

from . import services


@shared_task
@room_time.unless_in_doubt
def forget_old_chat() -> None:
    services.delete_old()
