from casino.clock.beat import task_if
from casino.clock.retries import any_due

from . import outbox
from .models import Notice


@task_if(any_due(Notice))
def send_mail() -> None:
    outbox.send_mail()
