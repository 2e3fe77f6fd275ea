from celery import shared_task

from . import update


@shared_task
def update_books() -> None:
    update.update_books()
