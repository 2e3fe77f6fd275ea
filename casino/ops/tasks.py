from casino.auditlog.models import LogEntry
from casino.clock.beat import task_if
from casino.clock.conditions import lately
from casino.clock.outages import AWAKE
from casino.core.db.sqlite import checkpoints
from casino.ledger.models import Entry


@task_if(AWAKE | lately(Entry, "posted_at") | lately(LogEntry, "at"))
def checkpoint() -> None:
    checkpoints.checkpoint()
