from celery import shared_task

from . import services


@shared_task
def forget_old_chat() -> None:
    services.forget_old()
