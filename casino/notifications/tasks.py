from celery import shared_task

from casino.clock.retries import any_due

from . import outbox
from .models import Notice


@shared_task(only_if=any_due(Notice))
def send_mail() -> None:
    outbox.send_mail()
