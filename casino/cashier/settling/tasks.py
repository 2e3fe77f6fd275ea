from celery import shared_task

from . import services


@shared_task
def finish_settlement() -> None:
    services.finish()
