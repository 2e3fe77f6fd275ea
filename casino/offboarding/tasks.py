from casino.auditlog.models import LogEntry
from casino.clock.beat import task_if
from casino.clock.conditions import lately

from . import unseating


@task_if(lately(LogEntry, "at"), at_least_every=60)
def unseat_restricted_players() -> None:
    """Every restriction is logged."""
    unseating.unseat_restricted_players()
