from celery import shared_task

from casino.ledger import journal

from . import update


@shared_task(only_if=journal.MAY_BE_BEHIND, at_least_every=60)
def update_books() -> None:
    update.update_books()
