from celery import shared_task

from . import outbox


@shared_task
def send_mail() -> None:
    outbox.send_mail()
