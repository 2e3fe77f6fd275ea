from casino.clock.beat import task_if
from casino.clock.conditions import Condition, exists, lately, newest
from casino.clock.outages import AWAKE
from casino.ledger.models import ClosedDay, JournalPosition

from . import background
from .models import AuditRun, LedgerCheck

UNCHECKED_ENTRIES = Condition(f"{newest(JournalPosition, 'number')} > {newest(LedgerCheck, 'checked_number')}")


@task_if(AWAKE | UNCHECKED_ENTRIES, at_least_every=120)
def check_ledger() -> None:
    background.check()


@task_if(exists(AuditRun, "started_at IS NULL") | lately(ClosedDay, "closed_at"))
def audit_if_due() -> None:
    background.audit_if_due()
