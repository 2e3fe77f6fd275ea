from celery import shared_task

from casino.clock.beat import task_if
from casino.clock.conditions import exists, lately
from casino.ledger.models import ClosedDay

from . import nightly
from .models import BackupStatus


@task_if(exists(BackupStatus, "requested") | lately(ClosedDay, "closed_at"), at_least_every=300)
def back_up_if_due() -> None:
    nightly.back_up_if_due()


@shared_task
def warn_if_old() -> None:
    nightly.warn_if_old()
