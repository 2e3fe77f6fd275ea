from casino.clock.beat import task_if
from casino.clock.conditions import Condition
from casino.clock.outages import AWAKE
from casino.core.db.sqlite import checkpoints


@task_if(AWAKE | Condition("%s", (lambda now: checkpoints.log_is_long(),)))
def checkpoint() -> None:
    """Often during play, so that no table waits long for it."""
    checkpoints.checkpoint()
