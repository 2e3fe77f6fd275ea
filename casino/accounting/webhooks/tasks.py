from celery import shared_task

from . import delivery


@shared_task
def deliver() -> None:
    delivery.address_events()
    delivery.send_due()


@shared_task
def forget_old_deliveries() -> None:
    delivery.forget_old()
