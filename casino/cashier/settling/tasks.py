from celery import shared_task

from casino.clock.conditions import Condition, newest

from . import services
from .models import Settlement


@shared_task(only_if=Condition(f"{newest(Settlement, 'unfinished_from')} IS NOT NULL"))
def finish_settlement() -> None:
    services.finish()
