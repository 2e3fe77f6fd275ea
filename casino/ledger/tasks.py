from celery import shared_task

from . import journal


@shared_task
def keep_journal() -> None:
    journal.sweep()
