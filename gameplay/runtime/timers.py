"""When tables need their dealers."""

from django.db import transaction

from casino.clock.timers import Timer
from tables.models import Sitting, Table
from tables.services import AT_ONCE

from . import services, store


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
    Table.objects.filter(pk__in=free).update(due_at=AT_ONCE)


TABLES = Timer(lambda tick: store.due_ids(tick.now), services.process_due, _turn_back, after_outage=_call_dealers)
