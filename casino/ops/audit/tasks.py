from celery import shared_task

from . import background


@shared_task
def check_ledger() -> None:
    background.check()


@shared_task
def audit_if_due() -> None:
    background.audit_if_due()
