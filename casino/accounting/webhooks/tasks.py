from celery import shared_task

from casino.clock import room_time
from casino.clock.beat import task_if
from casino.clock.conditions import exists, reached
from casino.notifications.models import Event

from . import delivery
from .models import Delivery, Webhook

# The deliveries of a webhook that is switched off stay due.
SWITCHED_ON = f"webhook_id IN (SELECT id FROM {Webhook._meta.db_table} WHERE why_off = '')"


@task_if(exists(Event) | reached(Delivery, "next_attempt_at", SWITCHED_ON))
def deliver() -> None:
    delivery.create_deliveries()
    delivery.send_due()


@shared_task
@room_time.unless_in_doubt
def forget_old_deliveries() -> None:
    delivery.forget_old()
