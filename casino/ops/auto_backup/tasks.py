from celery import shared_task

from casino.clock.conditions import exists, lately
from casino.ledger.models import ClosedDay

from . import nightly
from .models import BackupStatus


@shared_task(only_if=exists(BackupStatus, "requested") | lately(ClosedDay, "closed_at"), at_least_every=300)
def back_up_if_due() -> None:
    nightly.back_up_if_due()


@shared_task
def warn_if_old() -> None:
    nightly.warn_if_old()
