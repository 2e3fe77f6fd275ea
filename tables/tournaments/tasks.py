"""The director's tasks. Each may be late, lost or doubled: what is due is read from the database every time."""

from casino.auditlog.models import LogEntry
from casino.clock.beat import task_if
from casino.clock.conditions import exists, lately

from .directing import director
from .models import Payout


@task_if(exists(Payout, "paid_at IS NULL"))
def pay() -> None:
    director.pay_due()


@task_if(lately(LogEntry, "at"))
def withdraw_restricted_players() -> None:
    """Every restriction is logged."""
    director.withdraw_restricted_players()
