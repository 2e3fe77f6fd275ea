"""When tables need their dealers."""

from django.db import connection, transaction

from casino.clock.conditions import Condition, exists
from casino.clock.tick import Tick
from casino.clock.timers import Timer
from casino.core.db import sql
from tables.models import Sitting, Table
from tables.services import CALL

from . import services

DUE_AT = "CASE WHEN status IN ('open', 'closing') THEN due_at END"
ANY_DEADLINE = Condition("(SELECT MIN(look_at) FROM tables_table WHERE look_at IS NOT NULL) IS NOT NULL")
ANY_FROZEN = exists(Table, "status = 'frozen'")  # its turn starts again when it thaws, without a tick
LOOK_SECONDS = 1  # for which a table that is not due may be looked at, so that many are put off together


def _due_ids(tick: Tick) -> list[int]:
    """The longest-waiting first. It reads only the tables whose `look_at` has come."""
    rows = sql.select(
        f"SELECT id, {DUE_AT}, look_at FROM tables_table WHERE look_at <= %s ORDER BY look_at", [tick.now]
    )
    due = {pk: due_at for pk, due_at, _ in rows if due_at is not None and due_at <= tick.now}
    if any(look_at < tick.now - LOOK_SECONDS for pk, _, look_at in rows if pk not in due):
        _look_later(tick.now)
    return sorted(due, key=due.__getitem__)


def _look_later(now: float) -> None:
    """At the tables whose deadline has moved on. It waits for no locked row."""
    unlocked = "FOR NO KEY UPDATE SKIP LOCKED" if connection.vendor == "postgresql" else ""
    early = f"SELECT id FROM tables_table WHERE look_at <= %s AND COALESCE({DUE_AT} > %s, true) {unlocked}"
    sql.change(f"UPDATE tables_table SET look_at = {DUE_AT} WHERE id IN ({early})", [now, now])


def _turn_back(seconds: float, now: float) -> None:
    """Each dealer turns back the countdowns in its own table's state."""
    Table.objects.filter(resumed_at__gt=now).update(resumed_at=now)
    Sitting.objects.current().filter(sat_out_at__gt=now).update(sat_out_at=now)
    _call_dealers()


@transaction.atomic
def _call_dealers() -> None:
    """So that players see the time given back to their turn now, and not only when it would have run out."""
    dealing = Table.objects.filter(status__in=Table.DEALING, due_at__isnull=False)
    free = list(dealing.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True))
    Table.objects.filter(pk__in=free).update(**CALL)


TABLES = Timer(
    _due_ids, services.process_due, _turn_back, after_outage=_call_dealers, running=ANY_DEADLINE | ANY_FROZEN
)
