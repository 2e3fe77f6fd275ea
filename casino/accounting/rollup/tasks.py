from casino.clock.beat import task_if
from casino.ledger import journal

from . import update


@task_if(journal.ENTRIES_WAIT | journal.DAY_MAY_BE_OVER, at_least_every=60)
def update_books() -> None:
    update.update_books()
