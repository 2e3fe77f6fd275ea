from casino.clock.beat import task_if
from casino.clock.conditions import Condition, newest

from . import services
from .models import Settlement


@task_if(Condition(f"{newest(Settlement, 'unfinished_from')} IS NOT NULL"))
def finish_settlement() -> None:
    services.finish()
