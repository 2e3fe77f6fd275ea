from celery import shared_task

from . import nightly


@shared_task
def back_up_if_due() -> None:
    nightly.back_up_if_due()


@shared_task
def warn_if_old() -> None:
    nightly.warn_if_old()
